"""What every trainer uses: data readers, adapters, the resumable loop. Needs the `train` extra."""
