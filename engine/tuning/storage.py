"""Optuna's storage, with one gap in its heartbeats closed."""

from typing import Any

import optuna
from optuna.storages import RDBStorage
from sqlalchemy import text

_NEVER_BEAT = text(
    "SELECT trial_id FROM trials WHERE study_id = :study AND state = 'RUNNING'"
    " AND trial_id NOT IN (SELECT trial_id FROM trial_heartbeats)"
)


class Storage(RDBStorage):
    """Optuna never gives up on a trial whose worker died before its first heartbeat, so a grid would wait for ever.
    Whoever finds such a trial gives it that heartbeat, which starts the grace period by the database's own clock."""

    def _get_stale_trial_ids(self, study_id: int) -> list[int]:
        with self.engine.connect() as connection:
            found = connection.scalars(_NEVER_BEAT, {"study": study_id}).all()
        for trial_id in found:
            self.record_heartbeat(trial_id)
        return super()._get_stale_trial_ids(study_id)


def abandoned(study: optuna.Study) -> list[int]:
    """The numbers of the trials that are stored as running, though their workers have fallen silent."""
    storage: Any = study._storage
    return [storage.get_trial_number_from_id(each) for each in storage._get_stale_trial_ids(study._study_id)]
