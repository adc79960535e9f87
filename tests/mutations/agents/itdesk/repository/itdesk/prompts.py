from pathlib import Path
from string import Template

TEMPLATES = Path(__file__).with_name("templates")


def render(name, fields):
    return Template((TEMPLATES / f"{name}.md").read_text()).safe_substitute(fields).strip()


def system(employee, articles):
    sections = {
        "policies": "\n".join(path.read_text() for path in sorted(TEMPLATES.glob("policies/*.md"))),
        "employee": render("employee", employee),
        "articles": "\n".join(render("article", article) for article in articles) or "None found.",
    }
    return render("system", sections)
