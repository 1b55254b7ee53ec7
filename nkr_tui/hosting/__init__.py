"""Remote seats: invites, knocks, rate limits and revocation. `ssh` and `http` are the ways in."""
