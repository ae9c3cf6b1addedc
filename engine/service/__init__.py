"""What a process shares among its visitors: jobs, the queue, workspaces and the classroom."""
