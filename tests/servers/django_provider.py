"""A small MCP endpoint behind Django OAuth Toolkit, with that toolkit's own metadata, registration and pages.

It prints the MCP URL, and ends when stdin closes. POST /expire ends every access token.
"""

import json
import sys
import tempfile
import threading
from wsgiref.simple_server import WSGIRequestHandler, make_server

import django
from django.conf import settings

folder = tempfile.TemporaryDirectory()
settings.configure(
    SECRET_KEY="for tests only",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"],
    MIDDLEWARE=[f"{__name__}.as_ada"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder.name}/db", "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}},
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    OAUTH2_PROVIDER={
        "DCR_ENABLED": True,
        "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
        "REFRESH_TOKEN_REUSE_PROTECTION": True,
    },
)
django.setup()

from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse, JsonResponse
from django.urls import include, path
from django.utils import timezone
from oauth2_provider.models import AccessToken, RefreshToken
from oauth2_provider.oauth2_backends import get_oauthlib_core


def as_ada(respond):
    def signed_in(request):
        request.user = User.objects.get_or_create(username="ada")[0]
        return respond(request)

    return signed_in


def mcp(request):
    is_valid, checked = get_oauthlib_core().verify_request(request, scopes=["read"])
    if not is_valid:
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    frame = json.loads(request.body or "{}")
    said = {"user": checked.user.username, "refreshes": RefreshToken.objects.exclude(revoked=None).count()}
    result = {
        "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "django", "version": "1"}},
        "tools/list": {"tools": [{"name": "whoami", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": json.dumps(said)}]},
    }.get(frame.get("method"))
    if "id" not in frame:
        return HttpResponse(status=202)
    outcome = {"result": result} if result else {"error": {"code": -32601, "message": "Method not found"}}
    return JsonResponse({"jsonrpc": "2.0", "id": frame["id"], **outcome})


def expire(_request):
    return JsonResponse({"ended": AccessToken.objects.update(expires=timezone.now())})


class Quiet(WSGIRequestHandler):
    # A browser may open a connection and send nothing.
    timeout = 1

    def log_message(self, *_):
        pass


urlpatterns = [path("mcp", mcp), path("expire", expire), path("", include("oauth2_provider.urls"))]
call_command("migrate", verbosity=0)
server = make_server("127.0.0.1", 0, get_wsgi_application(), handler_class=Quiet)
server.handle_error = lambda *_: None
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"http://127.0.0.1:{server.server_port}/mcp", flush=True)
sys.stdin.read()
folder.cleanup()
