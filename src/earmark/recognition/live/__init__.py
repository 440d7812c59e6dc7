"""Live audio, from its source to final words.

`microphone` and `pipe` are the sources, and `backlog` holds what they give until its turn.
`stream` feeds it to a `Session` with the policy in `policy`, which uses `seams` and `phrases`.
"""
