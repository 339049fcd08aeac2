"""What a formula is read into: atoms, each with its scripts, in groups."""

from .fonts import Font

GAP = r"\quad"  # the word for any wide space
SPACE = r"\space"  # the word for a space between words of text
_NO_BASE = "{}"  # the word for what a script with nothing before it stands on


class Unreadable(Exception):
    """The TeX is broken, or its meaning cannot be told."""


class Atom:
    """A symbol or a structure, as the words that spell it, with the scripts that it carries."""

    def __init__(self, *words: str) -> None:
        self.words = list(words)
        self.scripts: dict[str, list[str]] = {}  # by `_` and `^`
        self.is_closed = False  # a brace or a space follows, so a further script stands beside those that it has
        self.is_operator = False  # such as a sum, whose limits may stand under it or beside it
        self.is_unknown = False  # a command that may take arguments, or act on the rest of its group
        self.is_braced = False  # a group whose braces are among its words


def spell(atoms: list[Atom]) -> list[str]:
    """Return the words of a row of atoms. A subscript comes before a superscript, and an empty script is left out."""
    if len(atoms) == 1 and atoms[0].is_braced and not atoms[0].scripts:
        return atoms[0].words[1:-1]
    words = []
    for atom in atoms:
        words += atom.words
        for mark in "_^":
            if script := atom.scripts.get(mark):
                words += [mark + "{", *script, "}"]
    return words


def structure(command: str, *arguments: list[str]) -> Atom:
    """Return the atom for a command with its arguments, each of them in braces."""
    words = [command + "{"]
    for argument in arguments:
        words += [*argument, "}{"]
    return Atom(*words[:-1], "}")


class AtomGroup:
    """What has been read so far of one pair of braces, one cell or one argument."""

    def __init__(self, font: Font) -> None:
        self.font = font
        self.atoms: list[Atom] = []
        self.has_unknown_command = False
        self._fraction: tuple[str, list[str]] | None = None  # after `\over` or its like: the command and the top
        self._tag: list[Atom] | None = None

    def add(self, atoms: list[Atom]) -> None:
        """Take in the atoms of an inner group, whose bounds leave no trace."""
        if atoms and atoms[0].words == [_NO_BASE] and self.atoms and not self.atoms[-1].scripts:
            self.atoms[-1].scripts = atoms[0].scripts  # as in `x{^2}`
            atoms = atoms[1:]
        self.atoms += atoms
        self.close_atom()

    def close_atom(self) -> None:
        """Note that a brace or a space follows the last atom."""
        if self.atoms:
            self.atoms[-1].is_closed = True

    def add_script(self, mark: str, script: list[str]) -> None:
        """Give the last atom a subscript (`_`) or a superscript (`^`)."""
        if not self.atoms or (self.atoms[-1].is_closed and self.atoms[-1].scripts):
            self.atoms.append(Atom(_NO_BASE))
        atom = self.atoms[-1]
        if mark in atom.scripts:
            raise Unreadable
        atom.scripts[mark] = script
        atom.is_closed = False

    def divide(self, command: str) -> None:
        """Make all that was read the top of a fraction, and all that follows its bottom."""
        if self._fraction:
            raise Unreadable
        self._fraction = (command, spell(self.atoms))
        self.atoms = []

    def set_tag(self, tag: list[Atom]) -> None:
        """Note an equation number, which is shown at the end wherever it is written."""
        if self._tag is not None:
            raise Unreadable
        self._tag = tag

    def finish(self) -> list[Atom]:
        """Return the group's atoms, with its infix fraction built and its equation number last."""
        atoms = self.atoms
        if self._fraction:
            command, top = self._fraction
            atoms = [structure(command, top, spell(atoms))]
        if self._tag:
            atoms = [*atoms, Atom(GAP), *self._tag]
        return atoms
