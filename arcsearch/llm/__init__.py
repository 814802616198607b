"""Talking to models: the client, its reply cache and costs, prompts and reply parsing."""
