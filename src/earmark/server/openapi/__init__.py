"""The OpenAPI description of the public routes.

FastAPI cannot derive one, because the routes read their own bodies, to limit them as they arrive.
`bodies.py` has the shapes of requests and answers, and `document.py` says which route has which.
"""
