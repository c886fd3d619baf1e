import signal
import stat
import urllib.error
import urllib.request

import psutil
import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.lab import PASSWORD, client_for
from tests.servers import wait_for
from webapp.accounts.setup import setup_path
from webapp.datasets.models import Dataset


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_server_stops_every_process(portal, number):
    server = psutil.Process(portal.start("--workers", "1").process.pid)
    wait_for(lambda: len(server.children(recursive=True)) >= 4)
    everyone = server.children(recursive=True)
    server.send_signal(number)
    assert portal.process.wait(30) == (-number if number == signal.SIGKILL else 0)
    wait_for(lambda: all(map(gone, everyone)), 20)


def test_a_first_start_is_private(portal):
    portal.start("--workers", "0")
    assert portal.url.startswith("http://127.0.0.1:")
    assert urllib.request.urlopen(portal.url).url == f"{portal.url}/login/?next=/"
    assert urllib.request.urlopen(portal.setup_url).status == 200
    for private in (portal.folder / "data", portal.folder / "data" / "secret-key"):
        assert stat.S_IMODE(private.stat().st_mode) & 0o077 == 0
    with pytest.raises(urllib.error.HTTPError, match="400"):
        urllib.request.urlopen(urllib.request.Request(portal.url, headers={"Host": "other.test"}))

    taken = portal.run("serve", "--port", portal.url.rpartition(":")[2])
    assert taken.returncode == 1 and "already in use" in taken.stderr


def test_the_setup_link_works_once(db):
    link = setup_path()
    form = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}
    assert Client().post("/setup/guess/", form).status_code == 404
    assert Client().post(link, form).status_code == 302
    assert Client().post(link, form | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


@pytest.mark.parametrize("with_server", [False, True])
def test_ingest_returns_when_the_import_is_done(lab_portal, object_files, with_server):
    if with_server:
        lab_portal.start()
    done = lab_portal.run("ingest", object_files, "--project", "New", "--dataset", "Spots")
    assert (done.stdout, done.stderr) == ("Objects added: 150. Problems: 0.\n", "")
    assert Dataset.objects.get(project__name="New", kind="objects").items.count() == 150


def test_only_administrators_see_the_system_page(lab, lab_portal):
    admin = client_for(User.objects.create_superuser("admin"))
    assert client_for(lab.manager).get("/system/").status_code == 404
    assert "No worker is running" in admin.get("/system/").text
    lab_portal.start()
    wait_for(lambda: ">alive<" in admin.get("/system/").text)
