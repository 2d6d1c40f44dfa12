"""The routes on which messaging apps deliver. Each is acknowledged at once, and answered after."""

from collections.abc import Sequence

from flask import Blueprint, Response, request
from werkzeug.exceptions import Forbidden, NotFound

from claimlight.channels.channel import ForgedError
from claimlight.channels.courier import Courier

# WhatsApp's batches are the largest, at up to 3 MB.
LARGEST_DELIVERY = 4 * 2**20


def webhooks(couriers: Sequence[Courier]) -> Blueprint:
    blueprint, by_name = (
        Blueprint("webhooks", __name__),
        {one.channel.name: one for one in couriers},
    )

    @blueprint.route("/channels/<name>", methods=["GET", "POST"])
    def webhook(name: str) -> Response:
        if not (courier := by_name.get(name)):
            raise NotFound("that app is not switched on")
        request.max_content_length = LARGEST_DELIVERY
        try:
            if request.method != "POST":
                return Response(courier.channel.handshake(request.args), mimetype="text/plain")
            courier.accept(courier.channel.receive(request.headers, request.get_data()))  # type: ignore[arg-type]
        except ForgedError as error:
            raise Forbidden(str(error)) from error
        return Response("{}", mimetype="application/json")

    return blueprint
