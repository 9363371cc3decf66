"""Makes a site of pages that are written to be read in the repository.

It adds what lies outside docs/: the README, the references, the playground, and a page for each source file that
the manual links to. It then points the links there, and MkDocs checks them all.
"""

import os
import posixpath
import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["VICINAL_BUILD"])

# From a path in the repository to one in the site.
OUTER_PAGES = {"README.md": "index.md", "CHANGELOG.md": "CHANGELOG.md", "bench/README.md": "bench/README.md"}

CODE_BLOCK = re.compile(r"(^ *```.*?^ *```$)", re.MULTILINE | re.DOTALL)
RELATIVE_LINK = re.compile(r"(?<=\]\()(?![a-z]+:)[^)#\s]+")
LINK_HEADING_OR_NAME = re.compile(r"\[[^\]]*\]\(|^#.*$|`((?:vcn|VCN)_\w+)`", re.MULTILINE)


@cache
def c_names() -> dict[str, dict[str, str]]:
    """For each header, Doxygen's address of the header itself and of each name that it declares."""
    tags = ElementTree.parse(BUILD / "doxygen/names.xml")
    pages = {compound.findtext("name"): compound.findtext("filename") for compound in tags.iterfind("compound")}
    headers = {}
    for header in tags.iterfind("compound[@kind='file']"):
        names = {header.findtext("name", ""): f"c/{header.findtext('filename')}"}
        for member in header.iterfind("member"):
            names[member.findtext("name", "")] = f"c/{member.findtext('anchorfile')}#{member.findtext('anchor')}"
        for struct in header.iterfind("class"):
            names[struct.text or ""] = f"c/{pages[struct.text]}"
        headers[header.findtext("name", "")] = names
    return {header: names for header, names in sorted(headers.items()) if header.endswith(".h")}


@cache
def c_addresses() -> dict[str, str]:
    return {name: address for names in c_names().values() for name, address in names.items()}


def c_reference() -> str:
    """Lists every name, so that the site's search finds it."""
    text = "# C reference\n\nEach name leads to its entry in [the reference made from the headers](c/index.html).\n"
    for header, names in c_names().items():
        links = (f"[`{name}`]({address})" for name, address in names.items())
        text += f"\n## {header}\n\n{', '.join(links)}\n"
    return text


def source_page(path: str) -> str:
    """Shows a file, or each file of a folder."""
    source = ROOT / path
    text = f"---\nsearch: {{exclude: true}}\n---\n# {path}\n"
    for file in sorted(source.glob("*.*")) if source.is_dir() else [source]:
        text += f"\n## {file.name}\n" if source.is_dir() else ""
        text += f"\n````{file.suffix[1:]}\n{file.read_text()}````\n"
    return text


def site_path(path: str, files: Files, config: MkDocsConfig) -> str:
    """Where a path of the repository is in the site. One that does not exist is left for MkDocs to report."""
    if path in OUTER_PAGES or path.startswith("docs/") or not (ROOT / path).exists():
        return OUTER_PAGES.get(path, path.removeprefix("docs/"))
    if "include/vicinal/" in path:
        return c_addresses()[posixpath.basename(path)]
    page = f"source/{path}.md"
    if page not in files.src_uris:
        files.append(File.generated(config, page, content=source_page(path), inclusion=InclusionLevel.NOT_IN_NAV))
    return page


def site_page(path: str, files: Files, config: MkDocsConfig) -> File:
    page = site_path(path, files, config)

    def from_page(target: str) -> str:
        return posixpath.relpath(target, posixpath.dirname(page) or ".")

    def move_link(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link[0]))
        return from_page(site_path(target, files, config))

    def link_name(found: re.Match[str]) -> str:
        return f"[{found[0]}]({from_page(c_addresses()[found[1]])})" if found[1] in c_addresses() else found[0]

    parts = CODE_BLOCK.split((ROOT / path).read_text())
    for i in range(0, len(parts), 2):
        prose = LINK_HEADING_OR_NAME.sub(link_name, RELATIVE_LINK.sub(move_link, parts[i]))
        # In a table's code, GitHub needs a bar escaped, and Python-Markdown would show the backslash.
        parts[i] = re.sub(r"`[^`]*`", lambda code: code[0].replace("\\|", "|"), prose)
    return File.generated(config, page, content="".join(parts))


def on_files(files: Files, config: MkDocsConfig) -> Files:
    pages = files.documentation_pages()
    for page in pages:
        files.remove(page)
    for path in [*OUTER_PAGES, *(f"docs/{page.src_uri}" for page in pages)]:
        files.append(site_page(path, files, config))
    files.append(File.generated(config, "c-reference.md", content=c_reference()))
    files.append(File.generated(config, "python-reference.md", content="# Python reference\n\n::: vicinal\n"))
    for name, folder in {"c": BUILD / "doxygen/html", "playground": BUILD / "web"}.items():
        for file in folder.rglob("*.*"):
            files.append(File.generated(config, f"{name}/{file.relative_to(folder)}", abs_src_path=str(file)))
    return files
