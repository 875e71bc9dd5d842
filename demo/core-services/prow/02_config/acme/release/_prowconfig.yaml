plank:
  job_queue_capacities:
    # No limit. Set it to 0 to stop the build cluster canaries during maintenance.
    canary: -1
    # One job for each Windows licence.
    windows: 4
