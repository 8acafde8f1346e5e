from .errors import HttpError


def charge(transport, cents, new_key, sleep, log):
    body = {"cents": cents, "key": new_key()}
    tries = 0
    while True:
        tries += 1
        try:
            reply = transport("POST", "/charges", body)
        except (ConnectionError, HttpError) as error:
            if isinstance(error, HttpError) and error.status != 429:
                raise
            log(f"第 {tries} 次扣款失败：{error}")
            if tries == 3:
                raise
            sleep(tries * 3)
        else:
            log(f"扣款成功，共尝试 {tries} 次")
            return reply
