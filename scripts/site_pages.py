"""MkDocs hooks: the pages of the site that are not files in docs/. Run through scripts/site."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ["BADLINE_BUILD"])
WORK = ROOT / "build/site-parts"
PACKAGE = ROOT / "python_bindings_stub/badline"
EXAMPLES = sorted(path for path in (ROOT / "examples").iterdir() if path.suffix in (".py", ".cpp"))

# The page of the site for each file outside docs/ that the manual may link to.
PAGE_OF = {ROOT / "README.md": "index.md", ROOT / "CHANGELOG.md": "changelog.md"}
PAGE_OF |= {path: f"examples/{path.name}.md" for path in EXAMPLES}

DOXYFILE = """
PROJECT_NAME = badline
INPUT = include cuda/include "{build}/include"
STRIP_FROM_PATH = {folders}
STRIP_FROM_INC_PATH = {folders}
RECURSIVE = YES
EXTRACT_ALL = YES
EXCLUDE_SYMBOLS = badline::detail CUstream_st
JAVADOC_AUTOBRIEF = YES
HTML_OUTPUT = "{work}/cpp"
GENERATE_TAGFILE = "{work}/cpp.tag"
GENERATE_TREEVIEW = YES
GENERATE_LATEX = NO
HAVE_DOT = NO
QUIET = YES
WARN_AS_ERROR = FAIL_ON_WARNINGS
"""

generated: dict[str, str] = {}


def command_reference() -> str:
    def help_of(*command: str) -> str:
        return subprocess.check_output([BUILD / "bin/badline", *command, "--help"], text=True)

    overview = help_of()
    parts = ["# Commands", "This is what `--help` prints.", f"```\n{overview}```"]
    listing = overview.partition("Subcommands:")[2].partition("Examples:")[0]
    for name in re.findall(r"^  (\S+)", listing, re.MULTILINE):
        summary, _, rest = help_of(name).partition("\n")
        parts += [f"## {name}", f"{summary}.", f"```\n{rest}```"]
    return "\n\n".join(parts)


def python_reference() -> dict[str, str]:
    """A page for the package, and one for each module that it does not take its names from."""
    # The build writes the steps' classes, so the package is put together in a folder of its own.
    package = shutil.copytree(PACKAGE, WORK / "badline")
    shutil.copy(BUILD / "python/badline/_typed_steps.py", package)
    for path in package.glob("*.py"):
        # Markdown would take a docstring's example for a quotation.
        example = r"^( *)>>> .*\n(?:\1(?:>>>|\.\.\.) .*\n)*"
        path.write_text(re.sub(example, r"\1```pycon\n\g<0>\1```\n", path.read_text(), flags=re.M))
    merged = set(re.findall(r"^from badline\.(\w+)", (package / "__init__.py").read_text(), re.M))
    modules = {path.stem for path in package.glob("[a-z]*.py")} - merged | {"steps"}
    names = ["badline", *(f"badline.{module}" for module in sorted(modules))]
    return {name: f"# {name}\n\n::: {name}\n" for name in names}


def cpp_reference() -> str:
    """Runs Doxygen, and returns an index through which the site's search finds its pages."""
    folders = [*(ROOT / "include").iterdir(), ROOT / "cuda/include", BUILD / "include"]
    quoted = " ".join(f'"{folder}"' for folder in folders)
    settings = DOXYFILE.format(build=BUILD, work=WORK, folders=quoted)
    subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=ROOT, check=True)

    tags = ElementTree.parse(WORK / "cpp.tag").getroot()
    page_of = {each.findtext("name"): each.findtext("filename") for each in tags}
    parts = [
        "# C++ headers",
        "Each name leads to its declaration and comments, in the [Doxygen pages](cpp/index.html). "
        "The [C++ guide](../cpp.md) shows how to use them.",
    ]
    for header in sorted(tags.iterfind("compound[@kind='file']"), key=lambda h: h[0].text or ""):
        links = {each.text: page_of[each.text] for each in header.iterfind("class")}
        for member in header.iterfind("member"):
            place = f"{member.findtext('anchorfile')}#{member.findtext('anchor')}"
            if member.get("kind") != "enumvalue":
                links.setdefault(member.findtext("name"), place)
        listed = [f"[`{str(n).removeprefix('badline::')}`](cpp/{at})" for n, at in links.items()]
        source = f"cpp/{str(header.findtext('filename')).removesuffix('.html')}_source.html"
        parts += [
            f"## badline/{header.findtext('name')}",
            ", ".join([f"[The whole header]({source})", *listed]),
        ]
    return "\n\n".join(parts)


def on_config(config: Any) -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    for path, page in PAGE_OF.items():
        text = path.read_text()
        is_code = path in EXAMPLES
        generated[page] = f"# {path.name}\n\n````{path.suffix[1:]}\n{text}````" if is_code else text
    generated["reference/commands.md"] = command_reference()
    generated["reference/cpp.md"] = cpp_reference()
    modules = {f"reference/{name}.md": text for name, text in python_reference().items()}
    generated.update(modules)

    examples = [{path.name: PAGE_OF[path]} for path in EXAMPLES]
    pages = ["reference/commands.md", {"Python": list(modules)}, "reference/cpp.md"]
    config.nav.insert(-1, {"Reference": [*pages, {"Examples": examples}]})


def on_files(files: Any, config: Any) -> None:
    for page, text in generated.items():
        files.append(File.generated(config, page, content=text))
    for path in (WORK / "cpp").rglob("*.*"):
        page = f"reference/{path.relative_to(WORK)}"
        files.append(File.generated(config, page, abs_src_path=str(path)))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """Links are written for the checkout. This points them at the same pages in the site."""
    here = ROOT / "docs" / page.file.src_uri
    source = next((path for path, name in PAGE_OF.items() if name == page.file.src_uri), here)

    def moved(link: re.Match[str]) -> str:
        target = (source.parent / link[1]).resolve()
        target = ROOT / "docs" / PAGE_OF[target] if target in PAGE_OF else target
        return f"]({os.path.relpath(target, here.parent)}"

    return markdown if source in EXAMPLES else re.sub(r"\]\((?!\w+:)([^)#]+)", moved, markdown)
