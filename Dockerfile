# The server. docs/guides/deploying.md says how to run it, and .ci/image runs these steps.
FROM python:3.13-slim

WORKDIR /srv/earmark
COPY pyproject.toml README.md LICENSE source/
COPY src source/src
RUN pip install --no-cache-dir --root-user-action ignore "./source[web,documents]" \
    && install --directory --owner 10001 --group 10001 cache lists

# The first start fetches the model into this volume.
ENV EARMARK_HOME=/srv/earmark/cache HF_HOME=/srv/earmark/cache/huggingface
VOLUME /srv/earmark/cache

USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30m \
    CMD ["python", "-c", "from http.client import HTTPConnection as C; c = C('127.0.0.1', 8000); c.request('HEAD', '/ready'); raise SystemExit(c.getresponse().status != 200)"]

# With no shell between, the server gets the signal to stop. It will not start without a key.
ENTRYPOINT ["earmark", "serve", "--host", "0.0.0.0", "--port", "8000"]
