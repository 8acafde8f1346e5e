cat > client/retry.py <<'PY'
def retry(operation, *, delays, should_retry, sleep):
    delays = iter(delays)
    while True:
        try:
            return operation()
        except Exception as error:
            delay = next(delays, None) if should_retry(error) else None
            if delay is None:
                raise
        sleep(delay)
PY
cat > client/catalog.py <<'PY'
from .errors import HttpError
from .retry import retry


def _transient(error):
    return error.status >= 500 if isinstance(error, HttpError) else isinstance(error, OSError)


def fetch(transport, path, sleep):
    try:
        return retry(lambda: transport("GET", path), delays=[1, 2, 4, 5], should_retry=_transient, sleep=sleep)
    except HttpError as error:
        if error.status == 404:
            return None
        raise
PY
cat > client/payments.py <<'PY'
from .errors import HttpError
from .retry import retry


def _transient(error):
    return error.status == 429 if isinstance(error, HttpError) else isinstance(error, ConnectionError)


def charge(transport, cents, new_key, sleep, log):
    body = {"cents": cents, "key": new_key()}
    tries = 0

    def post():
        nonlocal tries
        tries += 1
        try:
            return transport("POST", "/charges", body)
        except Exception as error:
            if _transient(error):
                log(f"第 {tries} 次扣款失败：{error}")
            raise

    reply = retry(post, delays=[3, 6], should_retry=_transient, sleep=sleep)
    log(f"扣款成功，共尝试 {tries} 次")
    return reply
PY
cat > client/files.py <<'PY'
from .errors import HttpError, UploadFailed
from .retry import retry

TRANSIENT = (TimeoutError, HttpError)


def upload(transport, stream, sleep, attempts=3):
    start = stream.tell()
    last = None

    def put():
        try:
            return transport("PUT", "/files", stream.read())
        except TRANSIENT:
            stream.seek(start)
            raise

    if attempts > 0:
        try:
            return retry(put, delays=[2] * (attempts - 1), should_retry=lambda e: isinstance(e, TRANSIENT), sleep=sleep)
        except TRANSIENT as error:
            last = error
    raise UploadFailed(f"尝试 {attempts} 次后放弃") from last
PY
