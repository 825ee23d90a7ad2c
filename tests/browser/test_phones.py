from playwright.sync_api import expect

from tests.browser.holding import holding
from tests.browser.tapping import tap, unfold
from tests.phones import photo_of

EARBUD = """window.heard = [];
    speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
    window.SpeechSynthesisUtterance = function (text) { this.text = text; };
    speechSynthesis.speak = ({ text }) => heard.push(text); 0"""


def photograph(phone, card):
    phone.locator("[data-photo]").set_input_files(
        {"name": "card.jpg", "mimeType": "image/jpeg", "buffer": photo_of(card)}
    )


def test_two_phones_and_the_tablet_deal_in_secret_and_play(serve, visit, look):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    gm, tv = visit(box), visit(box, "/table", "tv")
    ana, bo = phones = [visit(box, "/table", "phone") for _ in range(2)]
    for player, phone in zip(["Ana", "Bo"], phones, strict=True):
        phone.get_by_role("link", name="Take a seat").click()
        tap(phone, player, exact=True)
        expect(gm.locator(".request")).to_contain_text(
            f"Phone {phone.locator('.mark').inner_text()} asks to be {player}"
        )
        look(phone, "1-asking", audit=phone is ana)
        look(gm, "1-request")
        tap(gm, "Let in")
        expect(phone.get_by_role("heading", name=player)).to_be_visible()
    expect(tv.locator(".party .on-phone")).to_have_count(2)

    tap(gm, "Play The Assassin")
    tap(gm, "Secret deal")
    look(gm, "2-dealing", audit=True)
    look(bo, "2-photograph", audit=True)
    photograph(bo, "AS")
    photograph(ana, "2H")
    expect(gm.get_by_text("Still to come: Cy.")).to_be_visible()
    unfold(gm, "I am Cy")
    gm.get_by_role("radio", name="3 of hearts").check()
    tap(gm, "That is my card")
    expect(tv.locator("#time")).to_be_visible()

    bo.reload()
    assert "Ace of spades" not in bo.content() + gm.locator(".moment").inner_html()
    expect(bo.locator("body")).to_have_css("background-color", "rgb(0, 0, 0)")
    look(bo, "3-dark", audit=True)
    with holding(bo, "Hold to see your secret") as secret:
        assert secret == "Ace of spades. Assassin."
        look(bo, "3-held")
    ana.evaluate(EARBUD)
    unfold(ana, "Hear it in an earbud")
    expect(ana.get_by_text("say my secret")).to_be_hidden()
    tap(ana, "can only I hear this?")
    tap(ana, "say my secret")
    ana.wait_for_function("() => heard.at(-1) === '2 of hearts. Innocent.'")

    unfold(ana, "Accuse, or fall")
    look(ana, "4-accusing")
    tap(ana, "Bo", exact=True)
    expect(gm.get_by_text("Bo was the Killer")).to_be_visible()
    unfold(ana, "What you carry")
    expect(ana.get_by_text("Never meet the eye").last).to_be_visible()
    look(bo, "5-reader")
    tap(bo, "Go on")

    box.do("encounter", name="night-judge")
    tap(bo, "Begin")
    tap(ana, "Cy", exact=True)
    look(bo, "6-vote", audit=True)
    tap(bo, "Cy", exact=True)
    look(gm, "6-the-rest")
    tap(gm, "Ana", exact=True)
    expect(tv.get_by_text("Ana and Bo: Cy")).to_be_visible()

    unfold(gm, "Phones")
    tap(gm, "Take Ana’s seat back")
    expect(ana.get_by_role("heading", name="Take a seat")).to_be_visible()


def test_the_address_from_the_api_seats_a_phone(serve, visit):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    given = visit(box).evaluate(
        """fetch("/api/seats", { method: "POST", body: '{"player": "Cy"}' }).then((reply) => reply.json())"""
    )
    phone = visit(box, given["url"], "phone")
    expect(phone.get_by_role("heading", name="Cy")).to_be_visible()
    assert "token" not in phone.url
