"""Reading TeX as a renderer would, into the words that say what it shows."""

import unicodedata
from collections.abc import Callable, Collection

from . import vocabulary
from .atoms import GAP, SPACE, Atom, AtomGroup, Unreadable, spell, structure
from .fonts import Font, in_font
from .tokens import END, TokenStream

_DEEPEST = 50  # levels of nesting; a deeper formula is compared as written
_ROW_ENDS = ("\\\\", r"\cr")
_CELL_ENDS = ("&", *_ROW_ENDS, r"\end", END)
_PRIME = "′"
_STRIKE = "\u0338"
_ANGLES = {"<": "⟨", ">": "⟩"}

_Rows = list[list[list[Atom]]]


class TexReader:
    """Reads one formula. Each method that handles a token takes it, with the group that it stands in."""

    def __init__(self, tex: str, *, keep_tags: bool, keep_upright: bool, keep_columns: bool) -> None:
        self._tokens = TokenStream(tex)
        self._keep_tags = keep_tags
        self._keep_upright = keep_upright
        self._keep_columns = keep_columns
        self._depth = 0

    def read(self) -> list[str]:
        """Return the words of the whole formula, or raise `Unreadable`."""
        rows = self._rows(Font())
        if self._tokens.peek() != END:
            raise Unreadable
        return self._spell_rows(rows)

    # Groups and arguments

    def _handle(self, token: str, group: AtomGroup) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Unreadable
        handlers = _TEXT_HANDLERS if group.font.is_text else _MATH_HANDLERS
        handlers.get(token, TexReader._symbol_or_unknown)(self, token, group)
        self._depth -= 1

    def _read_until(self, ends: Collection[str], font: Font) -> list[Atom]:
        """Read a group, up to but not including the first of these tokens at its own level."""
        group = AtomGroup(font)
        while self._tokens.peek() not in ends:
            self._handle(self._tokens.take(), group)
        return group.finish()

    def _read_through(self, closer: str, font: Font) -> list[Atom]:
        """Read a group, and consume the token that closes it."""
        atoms = self._read_until((closer,), font)
        self._tokens.take()
        return atoms

    def _argument(self, font: Font, *, is_script: bool = False) -> list[Atom]:
        """Read a group in braces, or else a single token: that is why `x^12` is not `x^{12}`."""
        token = self._tokens.take_past_space()
        if token == "{":
            return self._read_through("}", font)
        if token in _NEVER_AN_ARGUMENT or (token in _ONLY_A_SCRIPT and not is_script):
            raise Unreadable
        group = AtomGroup(font)
        self._handle(token, group)
        if not group.atoms:
            raise Unreadable
        if group.has_unknown_command and "{" in group.atoms[0].words[0]:
            raise Unreadable  # the braces after it may lie inside this argument or outside
        return group.atoms

    def _optional_argument(self, font: Font) -> list[str]:
        """Read an argument in square brackets, if there is one, and return its words."""
        if self._tokens.peek_past_space() != "[":
            return []
        self._tokens.take()
        return spell(self._read_through("]", font))

    def _braces(self, token: str, group: AtomGroup) -> None:
        atoms = self._read_through("}", group.font)
        self._add_group(atoms, group, keep_braces=group.has_unknown_command)

    def _add_group(self, atoms: list[Atom], group: AtomGroup, *, keep_braces: bool = False) -> None:
        """Add an inner group. Its braces stay only if they may bound an unknown command's argument or effect."""
        if keep_braces or any(atom.is_unknown for atom in atoms):
            braced = Atom("{", *spell(atoms), "}")
            braced.is_braced = True
            atoms = [braced]
        group.add(atoms)

    def _misplaced(self, token: str, group: AtomGroup) -> None:
        raise Unreadable

    # Symbols

    def _symbol_or_unknown(self, token: str, group: AtomGroup) -> None:
        """Read a token that has no handler: a symbol, a typed script or a command that is not known."""
        symbols = vocabulary.TEXT_SYMBOLS if group.font.is_text else vocabulary.SYMBOLS
        symbol = symbols.get(token, token)
        if symbol[0] in vocabulary.RAISED:
            group.add_script("^", [self._word(vocabulary.RAISED[char], group.font) for char in symbol])
        elif symbol[0] in vocabulary.LOWERED:
            group.add_script("_", [self._word(vocabulary.LOWERED[char], group.font) for char in symbol])
        elif token[0] == "\\" and token not in symbols:
            self._unknown(token, group)
        else:
            self._add_symbol(symbol, group)

    def _word(self, symbol: str, font: Font) -> str:
        return in_font(symbol, font, self._keep_upright)

    def _add_symbol(self, symbol: str, group: AtomGroup) -> None:
        for part in vocabulary.COMPOUND_SYMBOLS.get(symbol) or [symbol]:
            atom = Atom(self._word(part, group.font))
            atom.is_operator = part in vocabulary.LARGE_OPERATORS
            group.atoms.append(atom)

    def _unknown(self, command: str, group: AtomGroup) -> None:
        """Keep the command and the groups right after it as they are written, since they may be text."""
        written = command
        while self._tokens.peek_past_space() == "{":
            written += "{" + self._tokens.take_verbatim().replace(" ", "~") + "}"
        atom = Atom(written, *self._font_mark(group.font))
        atom.is_unknown = True
        group.atoms.append(atom)
        group.has_unknown_command = True

    def _font_mark(self, font: Font) -> list[str]:
        """Return a word for a font whose effect is not known, or none for the usual font."""
        if font == Font():
            return []
        return [self._word(r"\font", font)]

    def _next_symbol(self) -> str:
        token = self._tokens.peek_past_space()
        return vocabulary.SYMBOLS.get(token, token)

    def _dots(self, token: str, group: AtomGroup) -> None:
        r"""Read `\dots`, which is centred before an operator or a relation, and otherwise low."""
        is_centred = self._next_symbol() in vocabulary.RAISES_DOTS
        self._add_symbol("⋯" if is_centred else "…", group)

    def _negation(self, token: str, group: AtomGroup) -> None:
        r"""Read `\not`. `\not=` is `≠`, which Unicode composes from the same two parts."""
        struck = spell(self._argument(group.font))
        atom = structure(token, struck)
        if len(struck) == 1 == len(struck[0]):
            atom = Atom(unicodedata.normalize("NFC", struck[0] + _STRIKE))
        group.atoms.append(atom)

    def _operator_name(self, token: str, group: AtomGroup) -> None:
        upright = group.font.with_family("rm")
        if token.startswith(r"\operatorname"):
            self._add_group(self._argument(upright), group)
        else:
            group.add([Atom(self._word(letter, upright)) for letter in token[1:]])
        if group.atoms:
            group.atoms[-1].is_operator = True

    def _modulus(self, token: str, group: AtomGroup) -> None:
        if token == r"\pmod":
            self._add_symbol("(", group)
        self._operator_name(r"\mod", group)
        if token == r"\pmod":
            self._add_group(self._argument(group.font), group)
            self._add_symbol(")", group)

    # Scripts

    def _script(self, mark: str, group: AtomGroup) -> None:
        group.add_script(mark, spell(self._argument(group.font, is_script=True)))

    def _primes(self, token: str, group: AtomGroup) -> None:
        """Read a run of primes as one superscript, together with any that follows, as in `f''^2`.

        A Unicode prime with nothing to stand on, as in `f^{′}`, is not raised again.
        """
        count = vocabulary.PRIMES[token]
        while self._tokens.peek() in vocabulary.PRIMES:
            count += vocabulary.PRIMES[self._tokens.take()]
        primes = [self._word(_PRIME, group.font)] * count
        if token != "'" and not group.atoms:
            group.atoms += map(Atom, primes)
        elif self._tokens.take_if("^"):
            group.add_script("^", primes + spell(self._argument(group.font, is_script=True)))
        else:
            group.add_script("^", primes)

    def _limits(self, token: str, group: AtomGroup) -> None:
        r"""Read `\limits` or `\nolimits`. On a sum it is a matter of style, but `\mathop{X}\limits^a` is not `X^a`."""
        if not group.atoms:
            raise Unreadable
        if not group.atoms[-1].is_operator:
            group.atoms[-1].words.append(token)

    # Space, and what is not seen

    def _nothing(self, token: str, group: AtomGroup) -> None:
        pass

    def _space(self, token: str, group: AtomGroup) -> None:
        if token in vocabulary.WIDE_SPACES_WITH_ARGUMENT or token in vocabulary.UNSEEN_WITH_ARGUMENT:
            self._tokens.take_verbatim()
        if token in vocabulary.WIDE_SPACES or token in vocabulary.WIDE_SPACES_WITH_ARGUMENT:
            group.atoms.append(Atom(GAP))
        group.close_atom()

    def _line_break(self, token: str, group: AtomGroup) -> None:
        """Read a break inside braces, which ends no row of a matrix around them."""
        group.atoms.append(Atom(r"\break{", "}"))

    def _tag(self, token: str, group: AtomGroup) -> None:
        if token == r"\eqno":
            tag = self._read_until((*_CELL_ENDS, "}"), Font())
        else:
            tag = self._text_argument(Font("rm", is_text=True))
        if token == r"\tag":
            tag = [Atom("("), *tag, Atom(")")]
        if self._keep_tags:
            group.set_tag(tag)

    # Fonts and text

    def _restyle(self, token: str, group: AtomGroup) -> None:
        """Read a command that changes only the font of its argument, or the space around it."""
        font = group.font
        if token in vocabulary.BOLD:
            font = font._replace(is_bold=True)
        elif token in vocabulary.MATH_FAMILIES:
            font = font.with_family(vocabulary.MATH_FAMILIES[token])
        self._add_group(self._argument(font), group)

    def _switch_family(self, token: str, group: AtomGroup) -> None:
        self._tokens.take_if(" ")
        group.font = group.font.with_family(vocabulary.FAMILY_SWITCHES[token])
        group.close_atom()

    def _text(self, token: str, group: AtomGroup) -> None:
        font = group.font.for_text(token)
        if group.font.is_text:
            self._add_group(self._argument(font), group)
        else:
            self._add_group(self._text_argument(font), group)

    def _text_argument(self, font: Font) -> list[Atom]:
        """Read text. A space between its words counts; one at either end is mere spacing."""
        atoms = self._argument(font)
        if atoms and _is_space(atoms[-1]):
            del atoms[-1]
        if atoms and _is_space(atoms[0]):
            del atoms[0]
        return atoms

    def _space_in_text(self, token: str, group: AtomGroup) -> None:
        follows_space = bool(group.atoms) and _is_space(group.atoms[-1])
        if self._keep_upright and not follows_space:
            group.atoms.append(Atom(SPACE))

    def _math_in_text(self, token: str, group: AtomGroup) -> None:
        self._add_group(self._read_through("$", Font()), group)

    # Structures

    def _fraction(self, token: str, group: AtomGroup) -> None:
        if self._tokens.peek_past_space() == "[" and token == r"\cfrac":
            self._unknown(token, group)
            return
        command = vocabulary.FRACTIONS.get(token) or vocabulary.STACKS[token]
        first = spell(self._argument(group.font))
        second = spell(self._argument(group.font))
        group.atoms.append(structure(command, first, second))

    def _infix_fraction(self, token: str, group: AtomGroup) -> None:
        group.divide(vocabulary.INFIX_FRACTIONS[token])

    def _decoration(self, token: str, group: AtomGroup) -> None:
        group.atoms.append(structure(token, spell(self._argument(group.font))))

    def _with_option(self, token: str, group: AtomGroup) -> None:
        """Read a root with its index, or an arrow with its labels."""
        option = self._optional_argument(group.font)
        arguments = [spell(self._argument(group.font))]
        if option:
            arguments.append(option)
        group.atoms.append(structure(token, *arguments))

    def _fence(self, token: str, group: AtomGroup) -> None:
        r"""Read from `\left` to its `\right`."""
        self._delimiter(group)
        group.add(self._read_through(r"\right", group.font))
        self._delimiter(group)

    def _sized_delimiter(self, token: str, group: AtomGroup) -> None:
        is_braced = self._tokens.peek_past_space() == "{"
        if is_braced:
            self._tokens.take()
        self._delimiter(group)
        if is_braced and self._tokens.take_past_space() != "}":
            raise Unreadable

    def _delimiter(self, group: AtomGroup) -> None:
        symbol = self._next_symbol()
        symbol = _ANGLES.get(symbol, symbol)
        self._tokens.take()
        if symbol == ".":
            group.close_atom()
        elif symbol in vocabulary.DELIMITERS:
            self._add_symbol(symbol, group)
        else:
            raise Unreadable

    # Environments

    def _environment(self, token: str, group: AtomGroup) -> None:
        name = self._tokens.take_verbatim()
        opener, kind, closer = vocabulary.ENVIRONMENTS.get(name, ("", name, ""))
        if name in ("array", "subarray", "alignat", "alignat*", "alignedat"):
            columns = self._tokens.take_verbatim().replace(" ", "")
            if columns.strip("lcr"):  # it has more than alignment, such as a line between columns
                kind += f":{columns}"
        rows = self._rows(group.font)
        if self._tokens.take() != r"\end" or self._tokens.take_verbatim() != name:
            raise Unreadable

        if opener:
            self._add_symbol(opener, group)
        if kind == "equation" and len(rows) == 1 == len(rows[0]):
            self._add_group(rows[0][0], group)
        elif self._keep_columns:
            group.atoms.append(Atom(rf"\begin{{{kind}}}", *self._spell_rows(rows), r"\end"))
        else:
            group.atoms.append(Atom(*self._spell_rows(rows)))
        if closer:
            self._add_symbol(closer, group)

    def _rows(self, font: Font) -> _Rows:
        r"""Read cells up to an `\end`, or the end of the formula. A break after the last row adds none."""
        rows: _Rows = [[self._read_until(_CELL_ENDS, font)]]
        while self._tokens.peek() not in (r"\end", END):
            if self._tokens.take() in _ROW_ENDS:
                rows.append([])
            rows[-1].append(self._read_until(_CELL_ENDS, font))
        if len(rows) > 1 and rows[-1] == [[]]:
            rows.pop()
        return rows

    def _spell_rows(self, rows: _Rows) -> list[str]:
        between_cells = "&" if self._keep_columns else GAP
        words = []
        for row in rows:
            for cell in row:
                words += [*spell(cell), between_cells]
            words[-1] = "\\\\"
        return words[:-1]


def _is_space(atom: Atom) -> bool:
    return atom.words == [SPACE] and not atom.scripts


_Handler = Callable[[TexReader, str, AtomGroup], None]


def _by_token(*entries: tuple[Collection[str], _Handler]) -> dict[str, _Handler]:
    handlers = {}
    for tokens, handler in entries:
        handlers.update(dict.fromkeys(tokens, handler))
    return handlers


_MATH_HANDLERS = _by_token(
    (["{"], TexReader._braces),
    (["}", "&", "\\", r"\right", r"\end"], TexReader._misplaced),
    ([r"\dots"], TexReader._dots),
    ([r"\not"], TexReader._negation),
    ([*vocabulary.OPERATOR_NAMES, r"\operatorname", r"\operatorname*"], TexReader._operator_name),
    ([r"\mod", r"\bmod", r"\pmod"], TexReader._modulus),
    (["^", "_"], TexReader._script),
    (vocabulary.PRIMES, TexReader._primes),
    ([r"\limits", r"\nolimits"], TexReader._limits),
    ([" "], TexReader._nothing),
    (vocabulary.NARROW_SPACES | vocabulary.WIDE_SPACES | vocabulary.WIDE_SPACES_WITH_ARGUMENT, TexReader._space),
    (vocabulary.UNSEEN | vocabulary.UNSEEN_WITH_ARGUMENT, TexReader._space),
    (_ROW_ENDS, TexReader._line_break),
    ([r"\tag", r"\tag*", r"\eqno"], TexReader._tag),
    ([*vocabulary.MATH_FAMILIES, *vocabulary.BOLD, *vocabulary.SPACING_CLASSES], TexReader._restyle),
    (vocabulary.FAMILY_SWITCHES, TexReader._switch_family),
    (vocabulary.TEXT_FAMILIES, TexReader._text),
    ([*vocabulary.FRACTIONS, *vocabulary.STACKS], TexReader._fraction),
    (vocabulary.INFIX_FRACTIONS, TexReader._infix_fraction),
    (vocabulary.DECORATIONS, TexReader._decoration),
    ([r"\sqrt", *vocabulary.LABELLED_ARROWS], TexReader._with_option),
    ([r"\left"], TexReader._fence),
    (vocabulary.SIZES, TexReader._sized_delimiter),
    ([r"\begin"], TexReader._environment),
)
_TEXT_HANDLERS = _by_token(
    (["{"], TexReader._braces),
    (["}", "&", "\\", "^", "_"], TexReader._misplaced),
    (["$"], TexReader._math_in_text),
    ([" ", *vocabulary.NARROW_SPACES - {r"\!", r"\negthinspace"}, *vocabulary.WIDE_SPACES], TexReader._space_in_text),
    (vocabulary.FAMILY_SWITCHES, TexReader._switch_family),
    (vocabulary.TEXT_FAMILIES, TexReader._text),
)
# Without braces around them, these are an error as an argument: `x^\sqrt2`, `x^_2`.
_NEVER_AN_ARGUMENT = frozenset(
    [*"^_'", *_ROW_ENDS, r"\sqrt", r"\left", r"\begin", r"\not", *vocabulary.DECORATIONS, *vocabulary.SIZES]
)
# These need no braces as a script, as in `x_\text{a}`, but do as any other argument.
_ONLY_A_SCRIPT = frozenset(
    [*vocabulary.MATH_FAMILIES, *vocabulary.TEXT_FAMILIES, *vocabulary.BOLD, *vocabulary.FRACTIONS, r"\operatorname"]
)
