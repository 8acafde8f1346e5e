from .errors import HttpError, UploadFailed


def upload(transport, stream, sleep, attempts=3):
    start = stream.tell()
    last = None
    for attempt in range(attempts):
        if attempt:
            sleep(2)
        try:
            return transport("PUT", "/files", stream.read())
        except (TimeoutError, HttpError) as error:
            last = error
            stream.seek(start)
    raise UploadFailed(f"尝试 {attempts} 次后放弃") from last
