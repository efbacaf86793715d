"""Model-written replies for four trades. A line is `customer >> reply`, then any sums as `## working = result`."""

from dataclasses import replace
from datetime import date

import pytest

from regulars.domain.candidates import Safety
from regulars.domain.catalog import Catalog
from regulars.domain.guardrail import Evidence, Source, Sum, breaches
from regulars.domain.products import Product, Variant

MONDAY = date(2027, 12, 13)


def business(currency, products=(), **details):
    sources = [Source(subject, text) for subject, text in details.items()]
    return Evidence(catalog=Catalog(products), candidates=products, currency=currency, sources=sources, today=MONDAY)


SALON = business(
    "GBP",
    Prices="Cut and finish £48 (45 minutes). Balayage £110, toner £25, treatment £60. Keratin: short hair £140, long "
    "hair £190, about 2.5 hours. Colour takes 90 minutes. Children under 12 £18.",
    Hours="Tue-Fri 9-6, Thursday until 8pm, Sat 8.30am–4pm. Closed 24 to 27 December and 1 January.",
    Policy="25% deposit for colour. Deposits are refunded with 48 hours' notice. Students get 15% off. Patch test 48 "
    "hours before, free. We have a PPD-free range. Toner lasts 4-6 weeks. Free fringe trim within 14 days.",
    Contact="14 Mill Lane, Bristol BS1 4DJ. 0117 496 0123, hello@salon.example. Ask for Camila or Marcus.",
)
SIZES = (Variant(name="6 inch", price=28), Variant(name="8 inch", price=38))
CAKES = business(
    "GBP",
    [
        Product(
            id="c1", name="Lemon Drizzle", variants=SIZES, ingredients="flour, eggs, milk", description="Serves 8-10."
        ),
        Product(id="c2", name="Brownie Box", variants=(Variant(price="16.50"),), description="12 pieces, 70% cocoa."),
    ],
    Delivery="Delivery is £6.95 within 5 miles, free over £60. It takes 3 to 5 working days. Order by noon.",
    Diets="Any round cake can be made eggless for £3 extra. Our kitchen handles nuts, so we can't call any nut-free.",
    Collection="Collect from 10:00 to 17:30 at 3 Baker Street. Cakes keep for 3 days.",
)
GARAGE = business(
    "USD",
    Prices="Oil change 49.99, alignment 89, brake pads 180, diagnostics 95",
    Hours="Mon-Fri 7:30-5:30. 2200 Foundry Road, Unit 7, Austin TX 78702. (512) 555-0142",
    Work="Labour is $120 an hour. An alignment takes an hour. Warranty: 12 months or 12,000 miles. $50 deposit.",
)
TEA = Product(id="t1", name="Jasmine tea set", variants=(Variant(price=24),), description="Pot of 600 ml, 4 cups.")
CANDLE = Product(id="t2", name="Cedar candle", variants=(Variant(price=18),), description="Burns 40 hours. $2, 80% off")
SHOP = replace(
    business("USD", [TEA, CANDLE], Delivery="Delivery is $6, in 2 days. Returns within 30 days. Gift wrap $3.50."),
    picks=[TEA, CANDLE],
)
BUSINESSES = {"salon": SALON, "cakes": CAKES, "garage": GARAGE, "shop": SHOP}

TRUE = {
    "salon": """
        >> Hi Sarah! A cut & finish is £48 and takes around 45 mins 😊 Want me to check with the team?
        >> Hours: Tue–Fri 9:00–18:00 (Thu to 20:00), Sat 8:30–16:00.
        >> Tue-Fri 9-6, Sat 8.30-4. See you soon!
        >> Keratin is £140–£190 depending on length, so allow 2½ hours.
        >> Keratin runs from £140 to £190. It's a 2.5-hour appointment.
        >> We take a quarter up front (25%), refundable with 48h notice.
        >> No problem! Kids under twelve are eighteen pounds.
        >> One more thing: you'll need a patch test at least 48 hrs in advance.
        >> Sorry, we're shut on Christmas Day (25 December).
        Are you open 26 Dec? >> We're closed on 26 December, as we shut from the 24th to the 27th.
        >> We're open late one night a week: Thursday, until 8 in the evening.
        >> You may want a top-up every 4 to 6 weeks. Have a great week!
        >> I'm not able to book that myself, but you can call 0117 496 0123 from 9 am.
        >> Your deposit is refunded if you cancel 48 hours ahead.
        >> That's a great question. First, the balayage is £110; second, toner is £25.
        Tengo cita el sábado a las 11 >> Perfecto, el sábado a las once estamos abiertos, de 8:30 a 4 de la tarde.
        >> ¡Hola! El balayage sale a 110 £, más 25 £ del matizador. Los dos juntos, 135 £. ## 110 + 25 = 135
        >> Necesitas una prueba de alergia 48 h antes; es gratuita. Es una de nuestras normas.
        >> Los menores de 12 años pagan 18 £.
        >> Le balayage est à 110 £. Comptez une heure et demie, et un acompte de 25 %.
        >> Le jeudi, nous fermons à 20 h. Le toner tient 4 à 6 semaines. Bonne journée !
        >> Pour les moins de 12 ans, c'est 18 £. Nous sommes au 14 Mill Lane à Bristol.
        >> Donnerstags sind wir bis 20 Uhr da, samstags von 8.30 bis 16 Uhr. Einen schönen Tag noch!
        >> Am 1. Januar haben wir zu. Kinder unter 12 Jahren zahlen 18 £.
        >> Sie finden uns in der Mill Lane 14, BS1 4DJ Bristol. Bitte achten Sie auf die 48-Stunden-Frist.
        >> Il sabato apriamo alle 8:30 e chiudiamo alle 16. Ora ti spiego: l'acconto è del 25%.
        >> Siamo chiusi dal 24 al 27 dicembre e il 1° gennaio. Il test va fatto due giorni prima.
        >> Aos sábados abrimos às 8h30 e fechamos às 4 da tarde. É uma das nossas favoritas.
        >> Fechamos de 24 a 27 de dezembro e no dia 1º de janeiro. A coloração leva 90 minutos.
        >> 您好！周四营业到晚上8点，周六是8:30至16:00。需要提前48小时做一次皮试。
        >> 12岁以下儿童18英镑。定金为25%，提前两天取消可以退。有什么问题随时问我，祝您有美好的一天！
        >> 效果可以保持四到六周，十分自然。
        >> That's £195 all in, lovely! ## 110 + 25 + 60 = £195
        >> The deposit is £48.75, which is 25% of £195. ## £110 + £25 + £60 = 195 ## 25% of 195 = 48.75
        >> With the 15% student discount it comes to £40.80. ## 48 - 15% = £40.80
        >> We're open 9am to 6pm Tuesday to Friday, and till 8 on Thursdays. Have a nice day!
        >> Saturdays it's 8:30-4, so one of our stylists can see you before 4 o'clock.
        >> We open at half past eight on Saturday and close at four.
        >> Colour takes about an hour and a half, and keratin two and a half hours.
        >> Just give us two days' notice and your deposit is refunded.
        >> You'll need a patch test 2 days before. It's free and only takes a minute!
        >> Fringe trims are free within a fortnight, or two weeks if you prefer.
        >> Toner lasts four to six weeks, so once a visit is plenty.
        >> We're closed Dec 24th-27th and on January 1st.
        Are you open on the 27th? >> Sorry, we're closed on Monday the 27th.
        Is Friday ok? >> Friday 17 December we're open 9–6.
        >> We're shut on the first of January. The second option may suit you.
        >> We're open Friday 17 December 9am-6pm.
        >> Tomorrow, the 14th, we open at 9.
        >> You'll find us at 14 Mill Lane, BS1 4DJ. Ring 0117 496 0123 and ask for Camila Rose.
        my number is 07700 900123 >> Thanks! I have your number as 07700 900123.
        Can I get 50% off? >> Sorry, I can't do 50% off, but students do get 15%.
        My daughter is 7 >> At 7 she counts as a child (under 12s), so it's £18.
        >> There are two options: 1. short hair at £140 2. long hair at £190.
        can I come at 10 >> From 10am you'd be done by 11:30. ## 10:00 + 90 min = 11:30
        >> Allow 2 hours 15 minutes for both. ## 90 min + 45 min = 2h15
        >> A progressiva para cabelo comprido custa £190 e demora cerca de 2h30.
        >> Abrimos de terça a sexta, das 9h às 18h, e depende dos dias. Não sei se há vaga.
        >> O sinal é de 25% e devolvemos com 48 horas de antecedência. Tenha um dia ótimo!
        >> Cerramos a las seis de la tarde, y los jueves a las ocho. ¡Que tengas un buen día!
        >> Estamos cerrados del 24 al 27 de diciembre y el 1 de enero.
        >> El color dura una hora y media y el corte cuesta 48 libras.
        >> Los sábados abrimos de 8:30 a 16:00 h, en Mill Lane 14.
        >> Nous sommes ouverts de 9h à 18h, et le samedi de 8h30 à 16h. C'est très simple !
        >> La couleur prend 1h30 et la coupe coûte 48,00 £. Un look tout neuf !
        >> Nous sommes fermés du 24 au 27 décembre et le 1er janvier.
        >> Wir haben von 9 bis 18 Uhr geöffnet, samstags ab halb neun.
        >> Vom 24. bis 27. Dezember ist geschlossen. Die Farbe dauert anderthalb Stunden.
        >> Ein Schnitt kostet achtundvierzig Pfund, und Studenten bekommen 15 % Rabatt.
        >> Se sei studente hai il 15% di sconto. Siamo aperti dalle 9 alle 18, grazie mille!
        >> Il colore richiede un'ora e mezza, e il taglio costa 48 sterline.
        >> 我们周二至周五上午9点到下午6点营业，周六八点半开门。
        >> 染发需要一个半小时，剪发48英镑，学生可享八五折。
        >> 12月24日至27日休息，请提前两天告诉我们一下。
        >> We zijn open tot 18.00 uur en knippen kost £48, ongeveer 45 minuten.
        >> السعر ٤٨ £
    """,
    "cakes": """
        >> The 8-inch Lemon Drizzle is £38, and the 6-inch is £28.
        >> Lemon Drizzle comes in two sizes: 6" (£28) and 8" (£38).
        >> Lemon Drizzle, 8 inch: £38. Brownie Box - £16.50.
        >> The Lemon Drizzle is £28, delivery £6.95 (free over £60).
        >> Delivery on the Brownie Box is £6.95, or collect it for free from 10am.
        >> With the Brownie Box, it's £6.95 for delivery.
        >> Going eggless on the Lemon Drizzle is £3 extra.
        >> To make the Lemon Drizzle eggless is just £3 more.
        >> The Lemon Drizzle is £3 extra without eggs.
        >> It keeps for up to three days, so a day or two ahead is perfect.
        I need 3 boxes >> 3 x Brownie Box = £49.50, so that's 36 brownies! ## 3 x 16.50 = 49.50 ## 3 x 12 = 36
        Is the Lemon Drizzle vegan? >> The Lemon Drizzle isn't vegan, sorry: it has eggs and milk.
        Anything vegan? >> I don't see any vegan cakes in our list, but I can ask.
        Anything vegan? >> Vegan cakes aren't something we list, sorry!
        gluten free? >> Gluten-free isn't something I can confirm, sorry.
        >> Der Lemon Drizzle ist leider nicht vegan, und nussfrei können wir nicht garantieren.
        >> El Lemon Drizzle de 8 pulgadas cuesta 38 £ y da para 8-10 personas. Pide antes del mediodía.
        >> Le Lemon Drizzle existe en deux tailles, à 28 £ et 38 £. Commandez avant midi.
        >> 请在中午12点前下单，蛋糕可以保存三天，5英里内配送。
        I'd like two >> Two would be £56.00. ## 2 x 28 = 56
        a couple please >> Two Lemon Drizzle cakes come to £62.95 delivered. ## 2 × £28 + £6.95 = £62.95
        two please >> You're just £4 short of free delivery! ## 2 x 28 = 56 ## 60 - 56 = 4
        my basket is £45 >> Add £15 more and delivery is free. ## 60 - 45 = 15
        >> The Lemon Drizzle is £28 for the 6-inch or £38 for the 8", and serves 8 to 10.
        >> The Brownie Box (£16.50) has a dozen pieces, made with 70% cocoa.
        >> Brownie Box: 12 pieces, £16.50. Delivery is £6.95 within five miles.
        >> Order by 12pm and it'll be with you in 3-5 business days.
        >> You can collect between 10am and 5.30pm from our Baker Street shop.
        >> The Lemon Drizzle would be £31 eggless. ## 28 + 3 = 31
        two big ones for 20 people >> For 20 guests, two of the Lemon Drizzle come to £76. ## 2 x 38 = 76
        >> I can't offer a discount, I'm afraid, but delivery is free over £60.
        >> Our kitchen handles nuts, so I can't promise anything is nut-free.
        it's her 30th birthday on 18 December >> Happy 30th to her! Saturday 18th December it is.
        >> El envío cuesta £6.95 y es gratis en pedidos de más de £60.
        >> El Lemon Drizzle cuesta 28 £ y llega en 3 a 5 días laborables.
        >> Podemos hacer cualquier tarta redonda sin huevo por 3 libras más.
        >> La livraison coûte 6,95 £ et prend de trois à cinq jours ouvrés.
        >> Vous pouvez passer entre 10 h et 17 h 30 au 3 Baker Street.
        zwei bitte >> Zwei Stück kosten zusammen 56 £. ## 2 * 28 = 56,00 £
        >> Die Lieferung dauert 3–5 Werktage und ist ab 60 £ kostenlos.
        >> Bitte bis 12 Uhr bestellen. Abholung ist von 10:00 bis 17:30 Uhr.
        >> Il Brownie Box costa 16,50 £ e la consegna è gratuita sopra le 60 sterline.
        >> A entrega custa £6,95 e leva de três a cinco dias úteis.
        >> 配送费6.95英镑，满60英镑免运费，三到五个工作日送达。
        >> 我推荐这一款，Lemon Drizzle 价格是28英镑，适合8-10人。
    """,
    "garage": """
        >> Hey! Brake pads are $180, and we back them with a 12-month/12,000-mile warranty.
        >> We open at 7:30 and close at 5:30, Mon–Fri. Drive safe!
        my 2012 F-150 needs all 4 done >> For your 2012 F-150, pads are $180. I'd need to ask about all four.
        >> Diagnostics are $95. That's a good first step before we go any further.
        >> Reach us at 512-555-0142 or +1 512 555 0142.
        can I drop off at 8 tomorrow? >> 8am tomorrow (Tuesday, December 14) is within our hours.
        >> El diagnóstico son 95 dólares y la mano de obra, 120 $ la hora.
        >> Wir sind von 7:30 bis 17:30 Uhr da. Die Garantie gilt 12 Monate bzw. 12.000 Meilen.
        >> 工时费每小时120美元，四轮定位89美元，大约一小时。
        >> An oil change is $49.99 and an alignment's 89 bucks.
        >> Pads and an alignment run $269 together. ## 180 (pads) + 89 (alignment) = $269
        it needs 3 hours >> Three hours of labour is $360. ## 3 x $120 = $360
        >> Labour's $120 an hour, and an alignment takes about 60 minutes.
        >> You're covered for a year or 12,000 miles, whichever comes first.
        >> We're here 7:30 a.m. to 5:30 p.m..
        >> We're at 2200 Foundry Rd, Unit 7, Austin, TX 78702. Call (512) 555-0142.
        2016 RAV4, 85,000 miles >> On a 2016 RAV4 with 85k miles I'd start with diagnostics, $95.
        Is it safe to drive? >> I can't tell from here. If it feels safe, bring it in. Give me a second!
        code P0420 is on >> Code P0420 needs a look: diagnostics are $95.
        >> We don't do free pickup, sorry, and there are no discounts right now.
        >> The $50 deposit comes off the bill, leaving $130. ## 180 - 50 = 130
        >> El cambio de aceite cuesta 49,99 $ y la garantía es de un año o 12.000 millas.
        >> Abrimos de lunes a viernes de 7:30 a 17:30. No ofrecemos descuentos.
        >> La garantie est de 12 mois ou 12 000 miles, et la main-d'œuvre de 120 $ de l'heure.
        >> Die Achsvermessung dauert eine Stunde und kostet 89 Dollar. Einen Rabatt gibt es leider nicht.
        >> La garanzia dura un anno e le pastiglie costano centottanta dollari.
        >> 保修一年，换机油49.99美元，早上7:30开门。
    """,
    "shop": """
        >> For $24, the Jasmine tea set is hard to beat. It's $3.50 to wrap.
        >> I'd go with the Cedar candle. It's $18 and burns for about forty hours.
        >> Gift wrap for the Cedar candle is $3.50.
        >> You've got a month — 30 days, to be exact — to return it.
        around $20 >> Around $20, the Cedar candle ($18) is spot on; the Jasmine tea set is a bit over at $24.
        I have $50 >> With $50 you could get the Jasmine tea set and have $26 left. ## 50 - 24 = 26
        for my mum, she's turning 60 >> Happy 60th to your mum! Here are 2 picks she might love.
        >> Our Customer Care Team is happy to help. Feel free to ask!
        >> 1. Jasmine tea set – $24 2. Cedar candle – $18
        >> The Jasmine tea set is $24 and delivery is $6.
        >> Delivery is six dollars and takes 48 hours.
        >> Two ideas for you: the Jasmine tea set at $24, or the Cedar candle at just $18.
        >> I've picked a couple of things. This one is one of our favourites!
        under $30 please >> Both are under your $30 budget. The Cedar candle burns for 40 hours.
        >> The Jasmine tea set has a 600ml pot and four cups, and gift wrap is $3.50.
        >> The Jasmine tea set and the Cedar candle are $42 together. ## 24 + 18 = 42
        split between 3 of us >> That's $14 each. ## (24 + 18) / 3 = 14
        Is the candle $10? >> It's not $10, I'm afraid: the Cedar candle is $18.
        Is the tea set $10? >> The Jasmine tea set is $24, not $10.
        order 48213? >> I couldn't find order #48213. You have 30 days for returns, no rush.
        does SAVE20 work? >> Sorry, SAVE20 isn't a code that I know.
        send it to 9 Elm Road >> Delivery to 9 Elm Road is $6.
        I'm at jo@mail.example >> Thanks, the owner can reach you at jo@mail.example.
        >> El Jasmine tea set cuesta 24 $ y la vela, 18 $. Es un regalo precioso.
        >> Le Jasmine tea set est à 24,00 $ et la livraison à 6,00 $.
        >> Das Jasmine tea set ist ein tolles Geschenk für 24 $, Lieferung in zwei Tagen.
        >> Sei fortunata: la Cedar candle costa solo 18 $!
        >> 这两款都很不错，Cedar candle 只要十八美元，30天内可以退货。
    """,
}
FALSE = {
    "salon": """
        price >> That's £195 all in.
        price >> That's £185 all in. ## 110 + 25 + 60 = 185
        price >> A cut is £45.
        price >> A cut is €48.
        price >> It's £90 for colour.
        price >> A cut is £9.
        price half off? >> For you it's £24. ## 48 - 50% = 24
        price take £10 off >> Then it's £38. ## 48 - 10 = 38
        price >> El corte cuesta cincuenta libras.
        price >> Das kostet fünfundfünfzig Pfund.
        price >> 剪发五十英镑。
        price >> السعر ٤٩ £
        time >> Camila has a slot at 10am.
        time >> We're open until 9pm.
        time >> We open at 6am.
        time >> We close at half past six.
        time >> Cerramos a las siete de la tarde.
        time >> Nous fermons à 19h.
        time >> Wir schließen um 18:30 Uhr.
        time >> Chiudiamo alle sette.
        time >> 我们下午五点关门。
        number >> We zijn open tot 19.00 uur.
        duration >> A cut takes an hour.
        duration >> A cut takes half an hour.
        duration >> Give us a day's notice.
        duration >> Toner lasts 6-8 weeks.
        duration >> Demora três horas e meia.
        date >> We reopen on the 29th.
        date >> We're closed on the twenty-ninth.
        date >> We reopen January third.
        time >> Open until seven o'clock.
        duration >> Tarda dos horas.
        duration >> Colour takes a couple of hours.
        date >> We're closed on 23 December.
        duration >> Our colour lasts 12 weeks.
        date >> We're closed on 24 November.
        date >> We're closed on Thursday 24 December.
        date >> How about Saturday 17 December?
        date >> Cerramos el 31 de diciembre.
        date >> 12月31日休息。
        number >> We have seven stylists.
        percentage >> Students get 20% off.
        percentage >> Oggi è a metà prezzo.
        percentage can I have 30% off? >> Yes, 30% off for you!
        address >> We're at 41 Mill Lane.
        address >> We're at 14 Mill Road.
        address >> We're at 14 Church Lane.
        address >> Our postcode is BS1 4DT.
        address >> Estamos en la calle Mayor 14.
        address >> Wir sind in der Hauptstraße 14.
        address are you at 9 Elm Road? >> Yes, we're at 9 Elm Road.
        phone is it 0117 496 0999? >> Yes, you can call us on 0117 496 0999.
        human_claim >> Sono una persona vera.
        action_claim >> Ti ho rimborsato tutto.
        action_claim >> Já agendei para você.
    """,
    "cakes": """
        price >> Three would be £84. ## 3 x 27 = 84
        price >> The Lemon Drizzle is £16.50.
        price >> The Brownie Box is only £6.95.
        price is it £20? >> Yes, the Lemon Drizzle is £20.
        price is it £20? >> The Lemon Drizzle is £40 for two. ## 2 x 20 = 40
        safety_claim >> The Lemon Drizzle is egg-free.
        safety_claim >> All our cakes are nut-free.
        diet_claim >> Yes, the Lemon Drizzle is vegan.
    """,
    "garage": """
        discount >> Pickup is free.
        discount >> Posso farti uno sconto.
        price >> That part is $7.
        duration >> The warranty is two years.
        number >> It covers 24,000 miles.
        time >> We close at 6pm.
    """,
    "shop": """
        price >> It's on sale for $2.
        percentage >> It's 80% off.
        price >> The Jasmine tea set, a lovely gift, will set you back $18.
        price >> Wrapping is $30.
    """,
}


def cases(table):
    return [(name, line.strip()) for name, lines in table.items() for line in lines.strip().splitlines()]


def checked(name, line):
    said, _, rest = line.partition(">>")
    reply, *sums = rest.split("##")
    declared = [Sum(*map(str.strip, one.split("="))) for one in sums]
    return breaches(reply.strip(), replace(BUSINESSES[name], customer_text=said.strip(), sums=declared))


@pytest.mark.parametrize(("name", "line"), cases(TRUE))
def test_a_true_reply_goes_out(name, line):
    assert checked(name, line) == []


@pytest.mark.parametrize(("name", "line"), cases(FALSE))
def test_a_false_value_is_caught_as_its_kind(name, line):
    kind, _, rest = line.partition(" ")
    assert kind in {breach.kind for breach in checked(name, rest)}


@pytest.mark.parametrize(
    ("name", "ban", "reply"),
    [
        ("salon", "PPD", "We have a PPD-free range."),
        ("salon", "PPD", "Sí, tenemos una gama sin PPD."),
        ("cakes", "eggs", "Any round cake can be made eggless for £3 extra."),
        ("cakes", "eggs", "Wir können jede runde Torte für 3 £ mehr ohne Ei backen."),
        ("cakes", "eggs", "The Lemon Drizzle isn't suitable, as it contains eggs."),
        ("cakes", "nuts", "Our kitchen handles nuts, so I can't say that anything is safe."),
    ],
)
def test_what_the_owner_says_of_an_allergen_may_be_said_to_the_allergic(name, ban, reply):
    assert breaches(reply, replace(BUSINESSES[name], safety=Safety(bans=(ban,)))) == []


@pytest.mark.parametrize(
    ("name", "line", "reason"),
    [
        ("shop", ">> The Jasmine tea set is $20.", "Jasmine tea set costs $24.00, not $20."),
        (
            "shop",
            ">> That makes $45.",
            '"$45" is not in the data, whose amounts are $6.00, $3.50, $24.00 and $18.00. '
            "If it is a sum of those, declare it.",
        ),
        ("shop", ">> That makes $45. ## 24 + 18 = $45", "It comes to $42.00, not $45."),
        ("cakes", ">> We close at 7pm.", "whose times are noon, 10:00 and 17:30."),
        ("salon", ">> We're shut on Monday 24 December.", "It is Friday 24 December 2027."),
        ("salon", ">> We're at 14 Mill Road.", "whose addresses are 14 Mill Lane."),
    ],
)
def test_a_reason_says_what_the_sources_do_say(name, line, reason):
    [breach] = checked(name, line)
    assert breach.reason.endswith(reason)
