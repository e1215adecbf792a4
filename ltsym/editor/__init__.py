"""The language server: `server` speaks the protocol, and `worker` checks each `draft` behind it."""
