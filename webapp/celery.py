"""The Celery app. A message only wakes a worker: the work itself is rows in the database."""

from celery import Celery
from django.conf import settings

WORK = "glint.work"

app = Celery("glint")
app.conf.update(
    task_ignore_result=True,
    # The sweeper sends again what gets lost, so a request never waits for a broker that is down.
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_connect_timeout": 2, "max_retries": 0},
        worker_prefetch_multiplier=1,
    )
else:
    folder = settings.DATA_DIR / "queue"
    folder.mkdir(exist_ok=True)
    app.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="webapp.jobs.transport:Transport",
        broker_transport_options={
            "data_folder_in": str(folder),
            "data_folder_out": str(folder),
            "control_folder": str(folder / "control"),
            "polling_interval": 0.05,
        },
        # It takes one message at a time anyway, and with a limit idles between acknowledgements.
        worker_prefetch_multiplier=0,
    )
