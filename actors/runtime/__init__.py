"""What every actor runs on: job queues, threads, supervision, metering and the `World`."""
