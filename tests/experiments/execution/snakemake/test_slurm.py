"""The Slurm status queries, against stubs for sacct and squeue. tests/workflow/test_slurm.py has a real Slurm."""

import asyncio
import logging

import pytest
import snakemake_executor_plugin_slurm as plugin
from snakemake_executor_plugin_slurm.job_status_query import query_job_status_sacct, query_job_status_squeue

from goodarms.experiments.execution.snakemake.slurm import configure_status_queries, query_job_states


@pytest.fixture
def program_installer(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(plugin, "query_job_status", plugin.query_job_status)

    def write_script(name, body):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    return write_script


def query_states(command):
    return asyncio.run(query_job_states(command, logging.getLogger()))[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("requested", "sacct_exit_code", "expected"),
    [("sacct", 0, "sacct"), ("sacct", 1, "squeue"), ("squeue", 0, "squeue")],
)
def test_sacct_is_used_only_where_accounting_works(program_installer, requested, sacct_exit_code, expected):
    program_installer("sacct", f"exit {sacct_exit_code}")
    settings = plugin.ExecutorSettings(status_command=requested)
    configure_status_queries(settings)
    assert settings.status_command == expected
    assert plugin.query_job_status is query_job_states


def test_squeue_lists_hidden_partitions(program_installer):
    program_installer("squeue", 'case " $* " in *" --all "*) echo "7|COMPLETED";; esac')
    assert query_states(query_job_status_squeue("run")) == {"7": "COMPLETED"}


def test_sacct_states_are_normalized(program_installer):
    program_installer("sacct", r"printf '1|CANCELLED by 1000\n2|PREEMPTED\n3|PREEMPTED\n4|RUNNING\n'")
    program_installer("squeue", 'case "$*" in *--clusters=all*) echo "3|PENDING";; esac')
    expected = {"1": "CANCELLED", "2": "CANCELLED", "3": "PREEMPTED", "4": "RUNNING"}
    assert query_states(query_job_status_sacct("run")) == expected


def test_preempted_job_stays_active_if_squeue_fails(program_installer):
    program_installer("sacct", "echo '2|PREEMPTED'")
    program_installer("squeue", "exit 1")
    assert query_states(query_job_status_sacct("run")) == {"2": "PREEMPTED"}
