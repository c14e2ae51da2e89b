"""Kills, full disks and lost workers. LITRANK_KILLS sets the number of kills."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest
from moments import KILLS
from oracle import counts_of
from samples import article, deletion, full_text, random_text, write_package, write_pubmed

import litrank
from litrank.base.workers import Job, start_workers

FILLER = "<Abstract><AbstractText>" + "pad " * 600 + "</AbstractText></Abstract>"


def counts(workspace):
    return counts_of(
        litrank.rank("liver", ["stem cell", "nanog", "pad"], all=True, workspace=workspace)
    )


def files_of(workspace):
    """Names apart from Lucene's, which depend on history, and the cache's."""
    paths = (path.relative_to(workspace) for path in workspace.rglob("*"))
    return sorted(path for path in paths if path.parts[0] not in ("index", "cache"))


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """An old index, inputs large enough for worker processes, and the undisturbed result."""
    folder, rng = tmp_path_factory.mktemp("crashes"), random.Random(8)
    inputs = folder / "in"

    def write(number):
        pmids = rng.sample(range(1, 30_000), 6000)
        records = [article(pmid, random_text(rng), inside=FILLER) for pmid in pmids[100:]]
        return write_pubmed(
            inputs / f"pubmed25n{number:04}.xml",
            *records,
            deletion(*((pmid, 1) for pmid in pmids[:100])),
        )

    litrank.index(write(1), workspace=folder / "old")
    for number in range(2, 7):
        write(number)
    members = {f"PMC{n}.xml": full_text(n, random_text(rng), pmid=7 * n) for n in range(1, 2000)}
    write_package(inputs / "pmc.tar.gz", members)
    shutil.copytree(folder / "old", folder / "new")
    litrank.index(inputs, workspace=folder / "new", workers=2)
    assert counts(folder / "old") != counts(folder / "new")
    return folder


@contextmanager
def running(command):
    """A process in a group of its own, which must be empty soon after the block."""
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        yield process
        process.wait(120)
        _, alive = psutil.wait_procs(group_of(process), timeout=20)
        assert not set(alive) & set(group_of(process))
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def group_of(leader):
    members = []
    for process in psutil.process_iter():
        with suppress(ProcessLookupError, psutil.NoSuchProcess):
            if os.getpgid(process.pid) == leader.pid and process.status() != psutil.STATUS_ZOMBIE:
                members.append(process)
    return members


def wait_for(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    pytest.fail("it never happened")


def assert_resumes(build, workspace):
    assert counts(workspace) in (counts(build / "old"), counts(build / "new"))
    litrank.index(build / "in", workspace=workspace, workers=2)
    assert counts(workspace) == counts(build / "new")
    assert files_of(workspace) == files_of(build / "new")


@pytest.fixture(scope="module")
def duration(build, program):
    """How long a build takes while queries run beside it. They see the old index or the new."""
    workspace = shutil.copytree(build / "old", build / "timed")
    allowed, start = (counts(build / "old"), counts(build / "new")), time.monotonic()
    with running([*program, "index", build / "in", "-w", workspace, "--workers", "2"]) as process:
        while process.poll() is None:
            assert counts(workspace) in allowed
            time.sleep(0.05)
    assert counts(workspace) == allowed[1]
    return time.monotonic() - start


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_at_any_moment_loses_nothing(build, program, duration, tmp_path, seed):
    workspace = shutil.copytree(build / "old", tmp_path / "workspace")
    with running([*program, "index", build / "in", "-w", workspace, "--workers", "2"]) as process:
        time.sleep(duration * (seed + random.Random(seed).random()) / KILLS)
        process.kill()
    assert_resumes(build, workspace)


@pytest.mark.parametrize("victim", ["all", "worker"])
def test_ctrl_c_and_a_dead_worker(build, program, tmp_path, victim):
    workspace = shutil.copytree(build / "old", tmp_path / "workspace")
    with running([*program, "index", build / "in", "-w", workspace, "--workers", "2"]) as process:
        wait_for(lambda: list(workspace.glob("staging/.*/index-*")))
        if victim == "all":
            os.killpg(process.pid, signal.SIGINT)
        else:
            children = psutil.Process(process.pid).children()
            max(children, key=lambda child: child.memory_info().rss).kill()
        message = process.stderr.read()
    assert process.returncode == (130 if victim == "all" else 1)
    assert "Traceback" not in message
    assert ("worker process died" in message) == (victim == "worker")
    assert_resumes(build, workspace)


def test_ctrl_c_while_the_workers_start(build, program, tmp_path):
    with running([*program, "index", build / "in", "-w", tmp_path, "--workers", "2"]) as process:
        wait_for(lambda: len(group_of(process)) > 3)  # Two of its children only track resources.
        time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        message = process.stderr.read()
    assert (process.returncode, message) == (130, "")


def test_too_few_open_files(build, program, tmp_path):
    command = [*program, "index", build / "in", "-w", tmp_path, "--workers", "2"]
    with running(["sh", "-c", 'ulimit -n 16; exec "$@"', "sh", *command]) as process:
        [line] = process.stderr.read().splitlines()
    assert "ulimit -n" in line


def in_namespace(kind, script, *arguments):
    command = ["unshare", "--map-root-user", kind]
    if not shutil.which("unshare") or subprocess.run([*command, "true"], check=False).returncode:
        pytest.skip("needs Linux namespaces")
    return subprocess.run(
        [*command, "sh", "-ec", script, "sh", *arguments],
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.parametrize("moment", ["corpus/.*.partial", "staging/.*/index-*"])
def test_a_disk_that_fills_during_a_build(build, program, tmp_path, moment):
    script = """
        mkdir "$1/disk"; mount -t tmpfs -o size=200m tmpfs "$1/disk"; cp -a "$2/old" "$1/disk/w"
        "$3" index "$2/in" -w "$1/disk/w" --workers 2 &
        until ls "$1"/disk/w/$4 >/dev/null 2>&1 || ! kill -0 $!; do sleep 0.01; done
        while kill -0 $!; do cat /dev/zero >>"$1/disk/fill" || sleep 0.01; done 2>/dev/null
        wait $! || echo "exit $?"; cp -a "$1/disk/w" "$1/workspace"
    """
    result = in_namespace("--mount", script, tmp_path, build, *program, moment)
    assert result.stdout == "exit 1\n", result.stderr
    [line] = result.stderr.splitlines()
    assert "No space left" in line or "make room" in line
    assert_resumes(build, tmp_path / "workspace")


def test_a_read_only_workspace_under_an_odd_path(build, program, tmp_path):
    workspace = shutil.copytree(
        build / "old",
        tmp_path / "wörk space",
        ignore=shutil.ignore_patterns("cache", "verified.txt"),
    )
    script = """mount --bind -o ro "$1" "$1"; export LC_ALL=C
        "$2" count nanog -w "$1"; "$2" evidence nanog --top 1 -w "$1" | wc -l"""
    result = in_namespace("--mount", script, workspace, *program)
    assert result.stdout.split() == [str(counts(build / "old")["nanog"][1]), "2"]
    assert [line for line in result.stderr.splitlines() if "no vocabularies" not in line] == []


def test_no_network_is_needed(build, program, tmp_path):
    script = """ "$1" index "$2" -w "$3" --workers 2
        echo nanog | "$1" rank liver --targets - --all -w "$3" """
    result = in_namespace("--net", script, *program, build / "in", tmp_path)
    assert (
        tuple(map(int, result.stdout.splitlines()[1].split()[2:6]))
        == counts(build / "new")["nanog"]
    )
    # The summary and the note on vocabularies, and no noise from Java.
    assert len(result.stderr.splitlines()) == 3


def test_a_cluster_that_loses_a_worker(build, tmp_path):
    distributed = pytest.importorskip("distributed")
    from concurrent.futures import ThreadPoolExecutor

    workspace = shutil.copytree(build / "old", tmp_path / "workspace")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        ThreadPoolExecutor() as threads,
    ):
        job = threads.submit(
            litrank.index, build / "in", workspace=workspace, scheduler=cluster.scheduler_address
        )
        wait_for(lambda: len(list(workspace.glob("staging/.*/index-*"))) == 2)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        job.result(120)
    assert counts(workspace) == counts(build / "new")
    assert files_of(workspace) == files_of(build / "new")


def test_a_task_that_keeps_killing_a_clusters_workers(tmp_path):
    distributed = pytest.importorskip("distributed")
    import dask

    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **settings) as cluster,
        start_workers(None, None, cluster.scheduler_address) as workers,
        pytest.raises(litrank.DataError, match="a worker process died"),
    ):
        list(workers.run("", [Job(partial(os._exit, 1), 1, 1)], tmp_path, small=False))
