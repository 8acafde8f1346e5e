from .errors import HttpError


def fetch(transport, path, sleep):
    for attempt in range(5):
        try:
            return transport("GET", path)
        except HttpError as error:
            if error.status == 404:
                return None
            if error.status < 500 or attempt == 4:
                raise
        except OSError:
            if attempt == 4:
                raise
        sleep(min(2**attempt, 5))
