from tests.whole.routes import PAGES


def test_no_page_asks_more_queries_of_a_project_with_more_of_everything(site):
    def count(route, project):
        request = route.request(project)
        user = site.admin if route.least == "admin" else project.manager
        site.send(request, user)  # which fills the caches
        response = site.send(request, user)
        assert response.status_code < 400, route
        return len(response.queries)

    counts = {route: (count(route, site.own), count(route, site.other)) for route in PAGES}
    grown = [f"{route}: {few} to {many}" for route, (few, many) in counts.items() if many > few]
    assert not grown, "\n".join(grown)
