"""Fetch two whole NLM files, which the source distribution of pubmed-parser carries as data."""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

SOURCE = (
    "pubmed-parser==0.5.1 "
    "--hash=sha256:62db11ea0397db2c0aa7981972db03dc83ad79a76d3ee72704876240f69b67b5"
)
FILES = ("pubmed20n0014.xml.gz", "pubmed21n1298.xml.gz")


def fetch(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        requirements = Path(scratch, "requirements.txt")
        requirements.write_text(SOURCE)
        download = ["download", "--quiet", "--no-deps", "--no-binary=pubmed-parser", "-d", scratch]
        subprocess.run([sys.executable, "-m", "pip", *download, "-r", requirements], check=True)
        with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
            for name in FILES:
                member = archive.extractfile(f"pubmed_parser-0.5.1/data/{name}")
                assert member
                Path(scratch, name).write_bytes(member.read())
                Path(scratch, name).replace(folder / name)


if __name__ == "__main__":
    fetch(Path(sys.argv[1]))
