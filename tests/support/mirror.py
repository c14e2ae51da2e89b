"""A loopback mirror of NLM, PMC's bucket, the vocabularies, the Gene Ontology and the term lists.

with Mirror() as mirror:
    mirror.add_pubmed("pubmed26n0001.xml.gz", content)
    mirror.misbehave("n0001.xml.gz", "drop", 503)
    litrank.download("pubmed", mirror=mirror.url)
"""

import gzip
import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import pytest
from vocabulary_samples import GENE_INFO, MESH_DESCRIPTORS, MESH_SUPPLEMENT

import litrank
from litrank.ingesting.download import ledger, transfer


class Request(NamedTuple):
    path: str
    offset: int


class Mirror:
    def __init__(self):
        self.files = {}
        self.requests = []
        self.sent = []
        self.ignore_ranges = False
        self.retry_after = "0"
        self._faults = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mirror = self
        self._server.handle_error = lambda *_: None  # Clients hang up on purpose.
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        self.closed = threading.Event()
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def add_pubmed(self, name, content, part="baseline"):
        path = f"/pubmed/{part}/{name}"
        self.files[path] = content
        self.files[f"{path}.md5"] = f"MD5({name})= {hashlib.md5(content).hexdigest()}\n".encode()

    def add_pmc(self, pmcid, content, version=1):
        self.files[f"/pmc/{pmcid}.{version}/{pmcid}.{version}.xml"] = content

    def remove_pmc(self, pmcid, version=1):
        del self.files[f"/pmc/{pmcid}.{version}/{pmcid}.{version}.xml"]

    def add_genes(self, table=GENE_INFO):
        self.files["/genes/Homo_sapiens.gene_info.gz"] = gzip.compress(table.encode(), mtime=0)

    def add_mesh(self, year=2026, descriptors=MESH_DESCRIPTORS, supplement=MESH_SUPPLEMENT):
        for kind, xml in [("desc", descriptors), ("supp", supplement)]:
            self.files[f"/mesh/{kind}{year}.gz"] = gzip.compress(xml.encode(), mtime=0)

    def add_vocabularies(self):
        """Tiny versions of the genes, the diseases and the drugs."""
        self.add_genes()
        self.add_mesh()

    def add_go(self, content):
        self.files["/go/go-basic.obo"] = content

    def add_list(self, name, content):
        self.files[f"/lists/{name}"] = content

    def list_hashes(self):
        """What `addresses.LIST_SHA256` must hold for this mirror's lists to be accepted."""
        return {
            path.removeprefix("/lists/"): hashlib.sha256(content).hexdigest()
            for path, content in self.files.items()
            if path.startswith("/lists/")
        }

    def environment(self, scratch):
        """Variables under which a `litrank` process uses this mirror and accepts its lists."""
        scratch.mkdir(parents=True, exist_ok=True)
        (scratch / "sitecustomize.py").write_text(
            "import contextlib\n"
            "with contextlib.suppress(ImportError):\n"
            "    from litrank.ingesting.download.addresses import LIST_SHA256\n"
            f"    LIST_SHA256.update({self.list_hashes()!r})\n"
        )
        return {"LITRANK_MIRROR": self.url, "PYTHONPATH": str(scratch), "no_proxy": "127.0.0.1"}

    def misbehave(self, ending, *faults):
        """Answer the next requests for a path with this ending with these faults, one each.

        A fault is an HTTP status, "hang up" (no answer), "drop" (half of the body), "stall" (half,
        then silence), "corrupt" (a changed byte) or "wrong range".
        """
        self._faults[ending] = list(faults)

    def next_fault(self, path):
        for ending, faults in self._faults.items():
            if path.endswith(ending) and faults:
                return faults.pop(0)
        return None

    def content(self, path, query):
        if path in self.files or not path.endswith("/"):
            return self.files.get(path)
        inside = (name.removeprefix(path) for name in self.files if name.startswith(path))
        names = sorted({"".join(name.partition("/")[:2]) for name in inside})
        if path == "/pmc/":
            folders = "".join(
                f"<CommonPrefixes><Prefix>{name}</Prefix></CommonPrefixes>"
                for name in names
                if name.startswith(query["prefix"][0])
            )
            whole = "<IsTruncated>false</IsTruncated>"
            return f"<ListBucketResult>{whole}{folders}</ListBucketResult>".encode()
        return "\n".join(f'<a href="{name}">{name}</a>' for name in names).encode() or None


@contextmanager
def serving(folder, monkeypatch):
    """A mirror that this process downloads from, into `folder` and with short pauses."""
    with Mirror() as mirror:
        monkeypatch.setenv("LITRANK_MIRROR", mirror.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("LITRANK_WORKSPACE", raising=False)
        monkeypatch.setattr(transfer, "FIRST_PAUSE_SECONDS", 0.001)
        monkeypatch.chdir(folder)
        yield mirror


def download_real_vocabularies(data, folder):
    """Download the genes, diseases and drugs into `folder`, from the real files under `data`."""
    with Mirror() as mirror, pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for served, path in [
            ("genes", data / "vocabularies" / "Homo_sapiens.gene_info.gz"),
            ("mesh", data / "mesh" / "desc2024.gz"),
            ("mesh", data / "mesh" / "supp2024.gz"),
        ]:
            mirror.files[f"/{served}/{path.name}"] = path.read_bytes()
        for name in ("genes", "diseases", "drugs"):
            litrank.download(name, to=folder, mirror=mirror.url)
    return folder


def contents(folder, pattern="**/*"):
    """The files that downloads have left, but for their ledger and its lock."""
    paths = (
        path for path in folder.glob(pattern) if path.is_file() and ledger.LEDGER not in path.name
    )
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        mirror, address = self.server.mirror, urlsplit(self.path)
        offset = int(self.headers.get("Range", "0").removeprefix("bytes=").removesuffix("-"))
        mirror.requests.append(Request(address.path, offset))
        content = mirror.content(address.path, parse_qs(address.query))
        fault = mirror.next_fault(address.path)
        self.close_connection = fault in ("hang up", "drop", "stall")
        if fault == "hang up":
            return None
        if isinstance(fault, int) or content is None:
            status = fault if isinstance(fault, int) else 404
            return self._head(status, 0, {"Retry-After": mirror.retry_after})
        headers = {"ETag": f'"{hashlib.md5(content).hexdigest()}"'}
        if self.headers.get("If-None-Match") == headers["ETag"]:
            return self._head(304, 0, headers)
        mirror.sent.append(address.path)
        if mirror.ignore_ranges or self.headers.get("If-Range") not in (None, headers["ETag"]):
            offset = 0
        if offset and offset >= len(content):
            return self._head(416, 0, {})
        if offset:
            offset -= fault == "wrong range"
            headers["Content-Range"] = f"bytes {offset}-{len(content) - 1}/{len(content)}"
        body = content[offset:]
        self._head(206 if offset else 200, len(body), headers)
        if fault == "corrupt":
            body = bytes([body[0] ^ 1]) + body[1:]
        self.wfile.write(body[: len(body) // 2] if self.close_connection else body)
        return mirror.closed.wait() if fault == "stall" else None

    def _head(self, status, length, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": length}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
