"""The zip container of .xlsx and .xlsb workbooks (Open Packaging Conventions, ECMA-376, part 2)."""

import posixpath
from typing import IO, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile


class Relationship(NamedTuple):
    """A link from one part to another."""

    kind: str  # the last segment of the type URI, which is the same in Transitional and Strict Open XML
    target: str


class WorkbookPackage:
    """The parts of a workbook, located through their relationships."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        # Part names are case-insensitive, and some Windows programs write them with backslashes.
        self._members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        self.workbook_part = dict(self._read_relationships("").values())["officeDocument"]
        relationships = self._read_relationships(self.workbook_part)
        styles_part = dict(relationships.values()).get("styles")
        self.styles_part = styles_part if styles_part in self._members else None
        # By relationship id. Chart, dialog and macro sheets have other relationship types.
        self.worksheet_parts = {
            key: target for key, (kind, target) in relationships.items() if kind == "worksheet"
        }

    def open_part(self, part: str) -> IO[bytes]:
        return self._archive.open(self._members[part])

    def read_part(self, part: str) -> bytes:
        return self._archive.read(self._members[part])

    def _read_relationships(self, part: str) -> dict[str, Relationship]:
        directory, name = posixpath.split(part)
        root = ElementTree.fromstring(self.read_part(posixpath.join(directory, "_rels", f"{name}.rels")))
        return {
            element.attrib["Id"]: Relationship(
                posixpath.basename(element.attrib["Type"]),
                posixpath.normpath(posixpath.join(directory, element.attrib["Target"])).lstrip("/").lower(),
            )
            for element in root
        }
