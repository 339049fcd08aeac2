"""The commands that are understood, by what they do. Any other is compared as written."""

from ..character_classes import SUBSCRIPTS, SUPERSCRIPTS


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _meanings(table: str) -> dict[str, str]:
    """Read entries such as `le,leq:≤` into a mapping from each command to what follows the colon."""
    meanings = {}
    for entry in table.split():
        names, _, meaning = entry.partition(":")
        for name in names.split(","):
            meanings["\\" + name] = meaning
    return meanings


_GREEK = """
    alpha:α beta:β gamma:γ delta:δ epsilon:ϵ varepsilon:ε zeta:ζ eta:η theta:θ vartheta:ϑ iota:ι kappa:κ varkappa:ϰ
    lambda:λ mu:μ nu:ν xi:ξ omicron:ο pi:π varpi:ϖ rho:ρ varrho:ϱ sigma:σ varsigma:ς tau:τ upsilon:υ phi:ϕ varphi:φ
    chi:χ psi:ψ omega:ω digamma:ϝ Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Xi:Ξ Pi:Π Sigma:Σ Upsilon:Υ Phi:Φ Psi:Ψ Omega:Ω
"""
_ORDINARY = """
    aleph:ℵ beth:ℶ gimel:ℷ ell:ℓ hbar:ℏ Re:ℜ Im:ℑ wp:℘ mho:℧ eth:ð imath:ı jmath:ȷ partial:∂ nabla:∇ infty:∞
    forall:∀ exists:∃ nexists:∄ neg,lnot:¬ emptyset,varnothing:∅ complement:∁ top:⊤ bot,perp:⊥ angle:∠
    measuredangle:∡ triangle,bigtriangleup:△ bigtriangledown:▽ square,Box:□ blacksquare:■ lozenge,Diamond:◊
    bigstar:★ surd:√ prime:′ degree:° flat:♭ natural:♮ sharp:♯ clubsuit:♣ diamondsuit:♢ heartsuit:♡ spadesuit:♠
    checkmark:✓ S:§ P:¶ pounds:£ yen:¥ therefore:∴ because:∵ colon:: ldots,dotsc,dotso:… cdots,dotsb,dotsm,dotsi:⋯
    vdots:⋮ ddots:⋱
"""
_BINARY = """
    pm:± mp:∓ times:× div:÷ cdot,cdotp:⋅ ast:* star:⋆ circ:∘ bullet:∙ diamond:⋄ cap:∩ cup:∪ uplus:⊎ sqcap:⊓ sqcup:⊔
    vee,lor:∨ wedge,land:∧ setminus,backslash:∖ wr:≀ oplus:⊕ ominus:⊖ otimes:⊗ oslash:⊘ odot:⊙ bigcirc:◯
    boxplus:⊞ boxminus:⊟ boxtimes:⊠ boxdot:⊡ ltimes:⋉ rtimes:⋊ dagger,dag:† ddagger,ddag:‡ amalg:⨿ intercal:⊺
    triangleleft:◃ triangleright:▹ lhd,vartriangleleft:⊲ rhd,vartriangleright:⊳ unlhd,trianglelefteq:⊴
    unrhd,trianglerighteq:⊵ veebar:⊻ dotplus:∔
"""
_RELATIONS = """
    lt:< gt:> le,leq:≤ ge,geq:≥ ne,neq:≠ leqq:≦ geqq:≧ leqslant:⩽ geqslant:⩾ ll:≪ gg:≫ lll:⋘ ggg:⋙ nless:≮ ngtr:≯
    nleq:≰ ngeq:≱ lesssim:≲ gtrsim:≳ lessgtr:≶ gtrless:≷ equiv:≡ sim:∼ nsim:≁ simeq:≃ approx:≈ approxeq:≊ cong:≅
    ncong:≆ asymp:≍ doteq:≐ triangleq:≜ coloneqq:≔ propto:∝ prec:≺ succ:≻ preceq:⪯ succeq:⪰ preccurlyeq:≼
    succcurlyeq:≽ in:∈ notin:∉ ni,owns:∋ subset:⊂ supset:⊃ subseteq:⊆ supseteq:⊇ subsetneq:⊊ supsetneq:⊋
    nsubseteq:⊈ nsupseteq:⊉ Subset:⋐ Supset:⋑ sqsubset:⊏ sqsupset:⊐ sqsubseteq:⊑ sqsupseteq:⊒ vdash:⊢ dashv:⊣
    models,vDash:⊨ Vdash:⊩ nvdash:⊬ nmid:∤ nparallel:∦ smile:⌣ frown:⌢ bowtie:⋈
"""
_ARROWS = """
    to,rightarrow:→ gets,leftarrow:← leftrightarrow:↔ Rightarrow:⇒ Leftarrow:⇐ Leftrightarrow:⇔ longrightarrow:⟶
    longleftarrow:⟵ longleftrightarrow:⟷ Longrightarrow,implies:⟹ Longleftarrow,impliedby:⟸
    Longleftrightarrow,iff:⟺ mapsto:↦ longmapsto:⟼ hookrightarrow:↪ hookleftarrow:↩ twoheadrightarrow:↠
    twoheadleftarrow:↞ rightarrowtail:↣ rightharpoonup:⇀ rightharpoondown:⇁ leftharpoonup:↼ leftharpoondown:↽
    rightleftharpoons:⇌ leftrightharpoons:⇋ rightleftarrows:⇄ leftrightarrows:⇆ rightrightarrows:⇉ nearrow:↗
    searrow:↘ swarrow:↙ nwarrow:↖ rightsquigarrow,leadsto:⇝ nrightarrow:↛ nleftarrow:↚ nRightarrow:⇏
    nLeftarrow:⇍ nLeftrightarrow:⇎ upharpoonright,restriction:↾ dashrightarrow:⇢
"""
_LARGE_OPERATORS = """
    sum:∑ prod:∏ coprod:∐ int:∫ iint:∬ iiint:∭ oint:∮ oiint:∯ bigcap:⋂ bigcup:⋃ bigsqcup:⨆ bigvee:⋁ bigwedge:⋀
    bigodot:⨀ bigoplus:⨁ bigotimes:⨂ biguplus:⨄
"""
_DELIMITERS = r"""
    lparen:( rparen:) lbrack:[ rbrack:] lbrace,{:\{ rbrace,}:\} langle:⟨ rangle:⟩ lfloor:⌊ rfloor:⌋ lceil:⌈ rceil:⌉
    vert,lvert,rvert,mid:| Vert,lVert,rVert,parallel,|:‖ llbracket:⟦ rrbracket:⟧ uparrow:↑ downarrow:↓ updownarrow:↕
    Uparrow:⇑ Downarrow:⇓ Updownarrow:⇕ ulcorner:⌜ urcorner:⌝ lgroup:⟮ rgroup:⟯
"""
_LOOKALIKES = {"−": "-", "∗": "*", "·": "⋅", "∣": "|", "∥": "‖", "µ": "μ", "⟂": "⊥", "〈": "⟨", "〉": "⟩", "ℎ": "h"}
_ESCAPES = {escape: escape for escape in _commands("% & # $ _")}

SYMBOLS = _meanings(_GREEK + _ORDINARY + _BINARY + _RELATIONS + _ARROWS + _LARGE_OPERATORS + _DELIMITERS)
SYMBOLS |= _LOOKALIKES | _ESCAPES
TEXT_SYMBOLS = _meanings(r"{:\{ }:\} ldots,dots:… S:§ P:¶") | {"'": "’", "µ": "μ", "−": "-"} | _ESCAPES
COMPOUND_SYMBOLS = {"…": "...", "≔": ":="}
LARGE_OPERATORS = frozenset(_meanings(_LARGE_OPERATORS).values())
DELIMITERS = frozenset([*_meanings(_DELIMITERS).values(), "/", "∖"])
RAISES_DOTS = frozenset([*_meanings(_BINARY + _RELATIONS + _ARROWS).values(), *LARGE_OPERATORS, *"+-="])

RAISED = SUPERSCRIPTS | {"°": "∘"}
LOWERED = SUBSCRIPTS
PRIMES = {"'": 1, "′": 1, "″": 2, "‴": 3}

OPERATOR_NAMES = _commands(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max
    min Pr sec sin sinh sup tan tanh"""
)

NARROW_SPACES = _commands(", : ; ! > space thinspace medspace thickspace enspace negthinspace nobreakspace")
NARROW_SPACES |= {"\\ ", "~"}
WIDE_SPACES = _commands("quad qquad hfill")
WIDE_SPACES_WITH_ARGUMENT = _commands("hspace hspace*")
UNSEEN = _commands("displaystyle textstyle scriptstyle scriptscriptstyle nonumber notag mathstrut allowbreak nobreak")
UNSEEN |= {"\u200b", "\u2061", "\u2062", "\u2063"}
UNSEEN_WITH_ARGUMENT = _commands("label vspace vspace* mspace phantom hphantom vphantom")
SPACING_CLASSES = _commands("mathord mathop mathbin mathrel mathopen mathclose mathpunct mathinner")
SIZES = _commands("big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm middle")

MATH_FAMILIES = _meanings(
    """mathrm:rm mathit:it mathbf,bold:bf mathsf:sf mathtt:tt mathcal:cal mathscr:scr mathbb,Bbb:bb mathfrak:frak
    mathnormal:"""
)
FAMILY_SWITCHES = _meanings("rm:rm it:it bf:bf sf:sf tt:tt cal:cal")
TEXT_FAMILIES = _meanings("text,mbox,hbox,textrm,textnormal,textbf:rm textit:it textsf:sf texttt:tt")
BOLD = _commands("boldsymbol bm")

FRACTIONS = _meanings(r"frac,dfrac,tfrac,cfrac:\frac binom,dbinom,tbinom:\binom")
INFIX_FRACTIONS = _meanings(r"over:\frac choose:\binom atop:\atop")
STACKS = _meanings(r"overset,stackrel:\overset underset:\underset")
DECORATIONS = _commands(
    """hat widehat check widecheck tilde widetilde bar overline underline vec dot ddot dddot acute grave breve mathring
    overrightarrow overleftarrow overleftrightarrow overbrace underbrace boxed cancel substack"""
)
LABELLED_ARROWS = _commands("xrightarrow xleftarrow")

# Each environment as a plainer one between two delimiters. How its columns are aligned is a matter of spacing.
ENVIRONMENTS = {
    **dict.fromkeys(("matrix", "smallmatrix", "array"), ("", "matrix", "")),
    "pmatrix": ("(", "matrix", ")"),
    "bmatrix": ("[", "matrix", "]"),
    "Bmatrix": (r"\{", "matrix", r"\}"),
    "vmatrix": ("|", "matrix", "|"),
    "Vmatrix": ("‖", "matrix", "‖"),
    **dict.fromkeys(("cases", "dcases"), (r"\{", "matrix", "")),
    **dict.fromkeys(("align", "align*", "aligned", "split"), ("", "aligned", "")),
    **dict.fromkeys(("gather", "gather*", "gathered"), ("", "gathered", "")),
    **dict.fromkeys(("eqnarray", "eqnarray*"), ("", "eqnarray", "")),
    **dict.fromkeys(("multline", "multline*"), ("", "multline", "")),
    **dict.fromkeys(("equation", "equation*", "displaymath"), ("", "equation", "")),
}
