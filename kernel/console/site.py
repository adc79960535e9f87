"""The admin site. It serves the pages of ResolveAI's own apps, and none of Django's generic editing."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib import messages
from django.contrib.admin import AdminSite
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse_lazy
from django.utils.module_loading import module_has_submodule
from django.utils.translation import gettext as _
from django.views.i18n import set_language

from kernel import accounts
from kernel.console import home
from kernel.console.navigation import menu_for
from kernel.console.responses import page, user_of
from kernel.errors import NotFound, Problem
from kernel.models import User
from kernel.roles import GovernedApp

_UNUSED = {"app_list", "autocomplete", "jsi18n", "view_on_site"}


class ConsoleSite(AdminSite):
    def get_urls(self) -> list[Any]:
        """Import each app's `admin` module, or every module of its `admin` package, which registers its pages."""
        for app in apps.get_app_configs():
            if isinstance(app, GovernedApp) and module_has_submodule(app.module, "admin"):
                pages = import_module(f"{app.name}.admin")
                for module in iter_modules(getattr(pages, "__path__", ())):
                    import_module(f"{pages.__name__}.{module.name}")
        stock = [url for url in super().get_urls() if getattr(url, "name", None) not in _UNUSED]
        return [path("language/", set_language, name="language"), *stock]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        menu = menu_for(request, self._registry.values()) if self.has_permission(request) else {}
        return super().each_context(request) | {
            "menu": menu,
            "styles": settings.CONSOLE_STYLES,
            "scripts": settings.CONSOLE_SCRIPTS,
            "single_sign_on": settings.OIDC_ISSUER and settings.OIDC_NAME,
        }

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return page(request, "console/home.html", _("Home"), **home.context(user_of(request), request.GET))

    def password_change(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return OwnPassword.as_view(extra_context=self.each_context(request))(request)

    def password_change_done(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        messages.success(request, _("Your password was changed."))
        return redirect("admin:index")

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def explained(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            try:
                return view(request, *args, **kwargs)
            except Http404:
                return self._explain(request, NotFound("not_found", _("There is no such page.")))
            except Problem as problem:
                return self._explain(request, problem)

        return super().admin_view(explained, cacheable)

    def _explain(self, request: HttpRequest, problem: Problem) -> HttpResponse:
        title = {403: _("Not allowed"), 404: _("Not found")}.get(problem.status, _("Refused"))
        return page(request, "console/problem.html", title, status=problem.status, problem=problem)


class OwnPasswordForm(PasswordChangeForm):
    user: User

    def save(self, commit: bool = True) -> User:
        accounts.change_own_password(self.user, self.cleaned_data["old_password"], self.cleaned_data["new_password1"])
        return self.user


class OwnPassword(PasswordChangeView):
    form_class = OwnPasswordForm
    success_url = reverse_lazy("admin:password_change_done")
