"""Scrape the sample page beside this file."""

from pathlib import Path

from tureen import BeautifulSoup

with open(Path(__file__).with_name("soups.html"), "rb") as file:
    soup = BeautifulSoup(file, "lxml")

print(soup.title.get_text())
for item in soup.find_all("li", class_="soup"):
    price = item.find(class_="price")
    print(f"{item.a.get_text():14} {price.get_text() if price else 'ask us':7} {item.a['href']}")
