import pytest

from regulars.adapters.channels.table import channel_named
from regulars.domain.data_requests import data_requests
from regulars.domain.opt_outs import asks_to_stop_outreach, language_of, read_change

STOPS = [
    *("STOP", "Stop. Thank you", "stop all", "STOPPP!!! 🛑", "Unsubscribe, gracias", "opt me out", "remove me"),
    *("please stop sending me texts", "Hi, could you please stop messaging me? Thanks", "take me off your list"),
    *("Don't contact me again", "I don't want to receive any more messages from you", "no more messages"),
    *("I no longer wish to be contacted", "pls quit texting me", "leave me alone", "Wrong number, stop texting"),
    *("I don't want these texts stop sending them", "Remove my number from your mailing list", "stop writing to me"),
    *("unsubscribe me from everything", "I want out of these messages", "Bitte nicht mehr schreiben"),
    *("Stop. Who is this?", "I didn't sign up for this, stop"),
    *("Quiero darme de baja", "BAJA", "Por favor, dejen de enviarme mensajes", "No me escriban más, gracias"),
    *("Arrêtez de m'envoyer des messages", "Je ne veux plus recevoir de SMS", "Désabonnez-moi svp", "ARRET"),
    *("Bitte keine Nachrichten mehr", "Hören Sie auf, mir zu schreiben", "Ich möchte mich abmelden", "Stopp"),
    *("Schreiben Sie mir nicht mehr", "Bitte nehmen Sie mich aus dem Verteiler"),
    *("退订", "请不要再给我发短信了", "别再联系我了，谢谢"),
    *("não quero mais receber mensagens", "Parem de me mandar mensagem por favor", "Me tira da lista"),
    *("Non voglio più ricevere messaggi", "Smettetela di scrivermi", "Cancellatemi dalla lista, grazie"),
]
NO_OFFERS = [
    *("Stop offers", "I'm not interested in your offers"),
    *("no more offers please", "stop the birthday messages", "Unsubscribe me from the newsletter"),
    *("I don't want promotional texts", "Stop. No more promos", "Please don't send me any marketing"),
    *("No quiero recibir más promociones", "no más publicidad", "Je ne souhaite plus recevoir vos offres"),
    *("Keine Werbung mehr, danke", "不要再发广告了", "Chega de promoções", "Basta pubblicità", "niente più offerte"),
]
IN_PASSING = [
    "Please stop the promo texts. What time do you open?",
    "The cake was lovely but can you stop sending me offers",
    "thanks for the order pls stop texting me about deals",
    "I've moved away so take me off your mailing list",
    "How do I unsubscribe?",
    "stop sending me your weekly offers i never asked for them",
    "I get too many of these, no more marketing texts",
    "¿A qué hora abren? Y por favor no me manden más ofertas",
    "Merci pour le gâteau, mais arrêtez les pubs",
    "Der Kuchen war gut, aber bitte keine Werbung mehr",
    "蛋糕很好吃，但是请不要再发广告了",
    "Adorei o bolo, mas não quero receber promoções",
    "A che ora aprite? Non mandatemi più offerte",
]
NEAR_MISSES = [
    *("Can I stop by at five?", "don't stop sending these, I love them", "cancel my order", "the bus stop", "cancel"),
    *("I can't stop eating these", "remove me from the waiting list", "my texts stopped arriving", "the stop"),
    *("Why did you stop sending offers?", "I don't get your texts", "You never text me", "No more offers?"),
    *("Don't text me before nine", "I don't want to unsubscribe", "Can I opt out of the gift wrap?", "stop it 😂"),
    *("no, text me", "no text me", "No, send me offers", "I don't want a message on the cake", "no more nuts"),
    *("When do the offers end?", "Stop, wrong address!", "I don't want any more", "don't send it", "thanks", ""),
    *("I don't want to miss your offers", "Do you have any more offers", "stop the order", "when do you start"),
    *("I accidentally unsubscribed", "Please don't take me off your list", "are there no offers", "can we stop now"),
    *("don't send those again", "I don't need the list", "can I stop?", "No quiero molestar", "basta, grazie"),
    *("Je ne veux pas vous déranger", "Löschen Sie die Liste", "Não quero incomodar", "alto"),
    *("No dejen de enviarme ofertas", "No me llegan los mensajes", "la planta baja", "Quiero cancelar mi pedido"),
    *("N'arrêtez pas les offres", "Je ne reçois pas vos SMS", "l'arrêt de bus", "Je veux plus d'offres"),
    *("Ich bekomme keine Nachrichten mehr", "Gibt es keine Angebote?", "Ich möchte mich vom Kurs abmelden"),
    *("我没收到短信", "取消订单", "我不想退订", "Não recebi as mensagens", "Não parem de mandar ofertas", "vou sair"),
    *("Non ricevo i messaggi", "Basta una torta", "Toglietemi dalla lista d'attesa", "mi basta"),
]


@pytest.mark.parametrize(
    ("text", "change"), [*((text, "stop") for text in STOPS), *((text, "no_marketing") for text in NO_OFFERS)]
)
def test_a_whole_message_opts_out_however_it_is_worded(text, change):
    assert (read_change(text), asks_to_stop_outreach(text)) == (change, True)


@pytest.mark.parametrize("text", IN_PASSING)
def test_a_request_inside_a_longer_message_stops_outreach_and_not_replies(text):
    assert (read_change(text), asks_to_stop_outreach(text)) == (None, True)


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_a_near_miss_stops_nothing(text):
    assert (read_change(text), asks_to_stop_outreach(text)) == (None, False)


@pytest.mark.parametrize(
    ("text", "channel", "change"),
    [("cancel", "sms", "stop"), ("End please", "sms", "stop"), ("cancel it", "sms", None), ("START", "api", "start")],
)
def test_the_carriers_keywords_are_kept(text, channel, change):
    assert read_change(text, channel_named(channel).stop_words) == change


ERASURES = [
    *("please delete my data", "erase everything you have on me", "Can you close and delete my account?"),
    *("I want all my personal information removed", "I don't want you to keep my data", "remove me from your database"),
    *("Borren mis datos por favor", "Merci de supprimer toutes mes données", "Bitte löschen Sie meine Daten"),
    *("请删除我的个人信息", "把我的数据删掉", "Quero que apaguem os meus dados", "Cancellate i miei dati"),
    *("delete all the data you have on me", "delete my data, don't text me", "I want my data deleted under GDPR"),
]
EXPORTS = [
    *("send me my data", "I'd like a copy of my personal information (GDPR)", "This is a subject access request"),
    *("Quiero una copia de mis datos", "Envoyez-moi mes données personnelles", "Ich möchte eine Kopie meiner Daten"),
    *("请把我的数据发给我", "Me enviem os meus dados", "Vorrei una copia dei miei dati", "can u email me all my data"),
]
NEITHER = [
    *("what do you know about me?", "forget that I like tea", "delete the dentist task", "send me my order details"),
    *("don't delete my data", "Did you delete my data?", "send my details to the courier", "is my data safe?"),
    *("remove my details from the card", "No borren mis datos", "Ne supprimez pas mes données", "不要删除我的数据"),
    *("Löschen Sie meine Daten nicht", "Não apaguem meus dados", "Non cancellate i miei dati", "I'll send my info"),
    *("don't forget my details", "I forget my account password", "I can't access my data plan"),
]


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        *((text, ("erase",)) for text in ERASURES),
        *((text, ("export",)) for text in EXPORTS),
        *((text, ()) for text in NEITHER),
        ("Send me my data and then delete it", ("erase", "export")),
    ],
)
def test_only_a_request_about_all_of_ones_data_is_one(text, requests):
    assert data_requests(text) == requests


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Quiero darme de baja", "es"),
        ("please stop sending me texts", "en"),
        ("Ne m'envoyez plus de messages", "fr"),
        ("退订", "zh"),
        ("STOP", ""),
        ("Can I stop by at five?", ""),
    ],
)
def test_an_opt_out_tells_its_language_only_if_it_has_one(text, code):
    assert language_of(text) == code


@pytest.mark.parametrize("text", ["can you not send me these anymore", "please don't send any more of these"])
def test_these_messages_may_go_unnamed(text):
    assert read_change(text) == "stop"


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        ("I want my account and personal details wiped from your system", ("erase",)),
        ("I'd like my account and data deleted", ("erase",)),
        ("Merci de m'envoyer toutes les données que vous avez sur moi", ("export",)),
        ("Supprimez les données qui me concernent", ("erase",)),
        ("I deleted my account on instagram", ()),
        ("I've just deleted my profile", ()),
        ("how do I delete my account on facebook", ()),
    ],
)
def test_a_request_about_data_is_told_from_a_story_about_it(text, requests):
    assert data_requests(text) == requests
