import os

import pytest
from filelock import FileLock
from hypothesis import settings

import pages
from nnchapter._base import progress

pytest_plugins = ["selection"]

os.environ[progress.SWITCH] = "0"  # for the kernels too: its output depends on the clock
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests themselves run side by side

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def site(testrun_uid, tmp_path_factory, worker_id):
    """The _build folder, brought up to date once for all the workers."""
    shared = tmp_path_factory.getbasetemp()
    log = (shared if worker_id == "master" else shared.parent) / f"{testrun_uid}.log"
    with FileLock(f"{log}.lock"):
        if not log.exists():
            done = pages.build(pages.ROOT)
            log.write_text("" if done.returncode == 0 else done.stdout[-5000:], encoding="utf-8")
    if failure := log.read_text(encoding="utf-8"):
        pytest.fail(failure, pytrace=False)
    return pages.ROOT / "_build"


@pytest.fixture(scope="module")
def page(request):
    """The page that a module of claims is named after."""
    return pages.run(pages.named_by(request.path))
