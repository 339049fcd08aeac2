"""The `selectors` extractor."""

PAGE = '<span>Menu</span><span class="price-v2">9</span>'


def test_healing_is_never_silent(project):
    project.write({"a/source.html": PAGE, "a/expected.yaml": "selectors: {price: span.price}\nfields: {price: 9}"})
    run = project.run(extractor="selectors")
    assert (run.code, run.case("a")["healed"]) == (
        0,
        [{"name": "price", "original": "span.price", "healed": 'span[class*="price"]'}],
    )
    assert "a: the field price was healed from 'span.price' to 'span[class*=\"price\"]'" in run.text
    assert project.run("--webbench-threshold=healed_fields<=0", extractor="selectors").failed == {"a::healed_fields<=0"}
    project.write({"a/source.html": '<span>Menu</span><b class="cost">9</b>'})
    message = project.run(extractor="selectors").checks("a")["price"]["message"]
    assert (
        message
        == "the field price should be \"9\", but is \"Menu\", after 'span.price' was healed to 'span'; the selector 'b.cost' finds it"
    )


def test_patterns_and_their_guards(project):
    for name, pattern in {"named": r"(?<n>\d+) ٣?kg", "nested": "(a+)+b", "lookahead": "a(?=b)"}.items():
        field = {"engine": "pattern", "name": "n", "pattern": pattern, "flags": "i", "many": True}
        project.write(
            {
                f"{name}/source.html": "1 KG ٣ kg 22 kg",
                f"{name}/expected.json": {"fields": [field], "data": {"n": ["1", "22"]}, "missingFields": []},
            }
        )
    assert project.run(extractor="selectors").failed == {"nested::extract", "lookahead::extract"}
