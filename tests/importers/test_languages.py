"""Sheets with headings and cells in other languages. Model-written."""

import pytest

from regulars.adapters.importers import read_catalog, read_customers


@pytest.mark.parametrize(
    "sheet",
    [
        "Nome;Sobrenome;Celular;Data de nascimento;Alergias;Consentimento;Observações\n"
        "Bia;Reis;+12025550142;21 de março de 1984;amendoim;sim;vegana\nRui;Reis;+12025550143;;nenhuma;não;\n",
        "Nome;Cognome;Cellulare;Luogo di nascita;Data di nascita;Intolleranze;Consenso marketing;Note\n"
        "Bia;Reis;+12025550142;Roma;21 marzo 1984;amendoim;sì;vegana\nRui;Reis;+12025550143;;;nessuna;no;\n",
    ],
)
def test_a_customer_list(sheet):
    bia, rui = read_customers(sheet.encode()).rows
    assert (bia.name, bia.phone, bia.birthday.month, bia.note) == ("Bia Reis", "+12025550142", 3, "vegana")
    assert [(each.allergies, each.phone_consent) for each in (bia, rui)] == [(("amendoim",), True), ((), False)]


@pytest.mark.parametrize(
    ("header", "none", "elsewhere", "sold_out"),
    [
        ("Produto;Preço;Estoque;Contém;Pode conter;Não contém", "nenhum", "ver embalagem", "esgotado"),
        ("Prodotto;Prezzo;Giacenza;Allergeni;Può contenere;Non contiene", "nessuno", "vedi etichetta", "esaurito"),
        ("Naam;Prijs;Voorraad;Bevat;Kan sporen bevatten van;Vrij van", "geen", "zie verpakking", "uitverkocht"),
    ],
)
def test_a_catalog(header, none, elsewhere, sold_out):
    rows = f"A;4,50;3;soja;sesam;gluten\nB;2;{sold_out};{none};;\nC;2;1;{elsewhere};;\n"
    a, b, c = read_catalog(f"{header}\n{rows}".encode()).rows
    assert (a.allergens, a.may_contain, a.tags) == (("soja",), ("sesam",), ("gluten-free",))
    assert (b.allergens, b.in_stock, c.allergens) == (("none",), False, ())
