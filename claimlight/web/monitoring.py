"""Count and log each request, by its route alone: nothing that a client chose is recorded."""

import logging
import time

from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest

REQUESTS = Counter("claimlight_requests", "Requests answered", ["route", "status"])
SECONDS = Histogram(
    "claimlight_request_seconds",
    "Time to answer, waiting included",
    ["route"],
    buckets=(0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60),
)
IN_FLIGHT = Gauge("claimlight_requests_in_flight", "Requests that are working or waiting")
RASA_RESTARTS = Counter("claimlight_rasa_restarts", "Times that Rasa was started again")

log = logging.getLogger(__name__)


def monitor(app: Flask) -> None:
    @app.before_request
    def begin() -> None:
        g.started = time.perf_counter()
        IN_FLIGHT.inc()

    @app.after_request
    def end(response: Response) -> Response:
        IN_FLIGHT.dec()
        route, status = str(request.url_rule or "unknown"), response.status_code
        seconds = time.perf_counter() - g.started
        REQUESTS.labels(route, status).inc()
        SECONDS.labels(route).observe(seconds)
        fields = {"route": route, "status": status, "milliseconds": round(1000 * seconds)}
        log.info("request", extra={"fields": fields})
        return response

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(), content_type=CONTENT_TYPE_LATEST)
