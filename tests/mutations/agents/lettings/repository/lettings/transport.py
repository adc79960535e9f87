import ssl

import httpx

TLS = ssl.create_default_context()


async def request(method, url, **options):
    async with httpx.AsyncClient(verify=TLS, timeout=30) as client:
        response = await client.request(method, url, **options)
    return response.raise_for_status().json()
