"""Every failure as OpenAI's error object."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import JSONResponse, Response

from earmark.errors import EarmarkError, InputError, UsageError
from earmark.server.log import log
from earmark.server.usage import current_usage


class RefusalError(EarmarkError):
    """`param` names the field at fault, and `code` is for programs to tell refusals apart."""

    def __init__(
        self,
        message: str,
        status: int = 400,
        *,
        param: str | None = None,
        code: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.param, self.code, self.headers = status, param, code, headers

    def body(self) -> dict[str, str | None]:
        kind = "rate_limit_error" if self.status == 429 else "invalid_request_error"
        return {
            # A message may quote a file's text, lone surrogates and all.
            "message": str(self).encode(errors="replace").decode(),
            "type": "server_error" if self.status >= 500 else kind,
            "param": self.param,
            "code": self.code,
        }

    def response(self) -> Response:
        return JSONResponse({"error": self.body()}, self.status, self.headers)


async def refuse(request: HTTPConnection, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        message = f"{error.detail}: {request.scope.get('method', 'GET')} {request.url.path}"
        return RefusalError(message, error.status_code, headers=error.headers).response()
    return refusal_for(error).response()


def refusal_for(error: Exception) -> RefusalError:
    """What the client is told. The request's log line gets its status, also in mid-stream."""
    refusal = _as_refusal(error)
    current_usage().failure = refusal.status
    return refusal


def _as_refusal(error: Exception) -> RefusalError:
    match error:
        case RefusalError():
            return error
        case InputError() | UsageError():
            return RefusalError(str(error))
        case ClientDisconnect():
            return RefusalError("the client left")
        case EarmarkError():
            log.error("a request failed, and its client was told why", exc_info=error)
            return RefusalError(str(error), 500)
    return RefusalError("the server failed; its log says where", 500)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Refuse the request, naming this field, if reading it fails."""
    try:
        yield
    except ValueError:
        raise RefusalError(f"{name} must be a number", param=name) from None
    except (InputError, UsageError) as error:
        message = str(error) if str(error).startswith(name) else f"{name}: {error}"
        raise RefusalError(message, param=name) from None
