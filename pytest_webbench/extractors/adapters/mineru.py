"""MinerU-HTML, which notes a failure on its result instead of raising it."""

from typing import Any

from ...extraction import Extraction
from ..calling import Function


def mineru_html(tool: Any, backend: str = "MinerUHTML", use_fall_back: str = "empty", **options: Any) -> Function:
    """Return an extractor that calls MinerU-HTML.

    A page on which the model fails is an error, unless the user chose a fall-back and that finds something. The tool's
    own default would hide every such failure behind trafilatura's output.
    """
    prompt, reply = "short_compact", "compact"  # what each backend uses when it is given no config
    if backend.endswith("OpenAI"):
        prompt, reply = "v2", "json"
    config = tool.MinerUHTMLConfig(use_fall_back=use_fall_back, prompt_version=prompt, response_format=reply)
    model = getattr(tool, backend)(config=config, **options)
    api_errors = _collect_api_errors(model.llm)

    def extract(html: str) -> Extraction | None:
        if not html.strip():
            return None
        api_errors.clear()
        (result,) = model.process(html)
        if result.error is None:
            return Extraction(result.output_data.main_content)
        if _is_blank(result):
            return None
        if _fell_back(result):  # the tool leaves that output as HTML
            return Extraction(result.output_data.main_html, "html")
        if api_errors:
            raise result.error from api_errors[-1]
        raise result.error

    return extract


def _is_blank(result: Any) -> bool:
    """Whether the page held nothing for the model to label, which makes no answer the right one."""
    return result.process_data is not None and "_item_id" not in result.process_data.simpled_html


def _fell_back(result: Any) -> bool:
    """Whether a failed case has output from a fall-back. If only the Markdown step failed, it is the model's."""
    has_output = result.output_data is not None and bool(result.output_data.main_html)
    return has_output and type(result.error).__name__ != "MinerUHTMLConvert2ContentError"


def _collect_api_errors(backend: Any) -> list[Exception]:
    """Wrap the backend's calls of the chat API, and return a live list of the errors since its last answer.

    The backend prints them and goes on with an empty reply, so a wrong key would show only as "not valid response".
    """
    errors: list[Exception] = []
    call_api = getattr(backend, "call_api_async", None)
    if call_api is None:
        return errors

    async def call_and_collect(prompt: str) -> Any:
        try:
            answer = await call_api(prompt)
        except Exception as error:
            errors.append(error)
            raise
        errors.clear()
        return answer

    backend.call_api_async = call_and_collect
    return errors
