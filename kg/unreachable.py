"""Why a user's own Neo4j could not be reached, and what to do about it."""

import ssl
from collections.abc import Iterator

# OpenSSL's X509_V_ERR_ codes.
OUT_OF_DATE = (9, 10)
OTHER_NAME = (62, 64)


def diagnose(error: BaseException, uri: str) -> str:
    """The cause and the remedy, as sentences."""
    scheme = uri.partition(":")[0].lower()
    plain = scheme.partition("+")[0]
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"its certificate was refused ({cause.verify_message.rstrip('.')}). {_trust_remedy(cause, plain)}"
    summary = f"{str(error).splitlines()[0].rstrip(':.')}. Check NEO4J_URI and that the server runs."
    # A server without TLS hangs up at once. One that says nothing is more likely down.
    hung_up = any(isinstance(cause, ssl.SSLError | ConnectionResetError) for cause in causes)
    if hung_up and any("Failed to establish encrypted connection" in str(cause) for cause in causes):
        return f"it took the connection, but did not agree to TLS. If it has no TLS, begin NEO4J_URI with {plain}://"
    if scheme == plain and any("handshake" in str(cause) for cause in causes):
        return f"{summary} If it requires TLS, begin NEO4J_URI with {plain}+s://"
    return summary


def _trust_remedy(error: ssl.SSLCertVerificationError, scheme: str) -> str:
    if error.verify_code in OUT_OF_DATE:
        return "Renew the certificate, or correct this machine's clock."
    if error.verify_code in OTHER_NAME:
        return "In NEO4J_URI, use the host name that the certificate is for."
    return (
        "Set SSL_CERT_FILE to a PEM file that holds it or its issuer's, "
        f"or begin NEO4J_URI with {scheme}+ssc:// to encrypt without checking who the server is."
    )


def _causes(error: BaseException) -> Iterator[BaseException]:
    """The driver wraps the system's error, and for a cluster groups one for each member."""
    yield error
    for inner in error.exceptions if isinstance(error, BaseExceptionGroup) else filter(None, [error.__cause__]):
        yield from _causes(inner)
