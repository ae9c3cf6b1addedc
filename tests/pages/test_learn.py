"""The Learn page."""

import random

import pytest
from playwright.sync_api import expect

from wordlab import engine
from wordlab.engine.lessons import ladder

from ..browser import press, visit


@pytest.mark.parametrize(
    ("number", "label", "value", "chart"),
    [
        (12, "Your guess", "navy", "lesson"),
        (1, "The window is on token", 6, "lesson"),
        (13, "Dimensions kept", 20, "rebuilt"),
        (14, "Model", "wordrank", "lesson"),
        (15, "A question for real text", "man king woman queen", "places"),
        (2, "Probe k", "gas", "lesson"),
        (3, "Dimensions", 1, "lesson"),
        (4, "Power a", 1.0, "errors"),
        (5, "Loss", "glove", "lesson"),
        (6, "The context's score", 2.0, "lesson"),
        (7, "Scale α", 10, "pulls"),
    ],
)
def test_each_lessons_control_changes_its_figure(tab, number, label, value, chart):
    learn = tab("learn", lesson=number)
    before = learn.chart(chart)
    assert learn.set(label, value).chart(chart) != before


def test_the_course_opens_on_the_basics_and_goes_on_in_its_own_order(tab):
    learn = tab("learn")
    assert "How could a computer know" in learn.text and "Back" not in learn.buttons
    assert learn.press("Next").address["lesson"] == "1"
    assert learn.press("Next lesson").address["lesson"] == "13"
    assert learn.press("Back").address["lesson"] == "1"


def test_the_arrows_give_their_cosine_and_a_term_gives_its_meaning(server, page):
    visit(page, f"{server.url}/learn")
    result = page.locator(".arrows output")
    expect(result).to_have_text("Cosine: 0.96")
    tip = page.locator(".arrows .b circle")
    plane = page.locator(".arrows svg")
    unit = plane.bounding_box()["width"] / 12
    tip.drag_to(plane, target_position={"x": 2 * unit, "y": 3 * unit})  # (−4, 3)
    expect(result).to_have_text("Cosine: 0.00")
    page.keyboard.press("ArrowDown")
    expect(result).to_have_text("Cosine: −0.18")

    card = page.locator("#wl-gloss")
    term = page.locator(".wl-term[data-term=cosine][tabindex]")
    expect(term).to_have_count(1)
    for point_at in (term.focus, term.hover):
        point_at()
        expect(card).to_be_visible()
        expect(card).to_contain_text("1 for the same")
        expect(card.locator("a")).to_have_attribute("href", "learn?lesson=12")
        page.keyboard.press("Escape")
        expect(card).to_be_hidden()

    press(page, "Next lesson")
    expect(page.get_by_role("combobox", name="Lesson")).to_be_in_viewport()
    assert page.locator(".katex").count() and not page.locator(".katex-error").count()


@pytest.fixture
def little_training(monkeypatch):
    """Far less than the lessons really have. tests/lessons checks what they find."""
    for name, value in {"epochs": 1, "draws": 100_000, "dim": 8}.items():
        monkeypatch.setitem(ladder.WORK, name, value)
    ladder.scores.cache_clear()
    yield
    ladder.scores.cache_clear()


def once_trained(learn):
    if asked := learn.app.session_state["visit"].tasks.get("lesson"):
        assert asked[1].wait(180)
    return learn.redraw()


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ({"lesson": 8, "text": "analogies", "seeds": 2}, "Over all seeds"),
        ({"lesson": 9}, "The possible contexts of “cancer”"),
        ({"lesson": 10}, "Effect, for each seed"),
        ({"lesson": 11}, "moved beyond chance"),
    ],
    ids=str,
)
def test_the_longer_lessons_draw(tab, little_training, query, told):
    learn = once_trained(tab("learn", **query))
    assert told in learn.text and learn.chart("lesson")["data"] and "The figures use" not in learn.text


def test_a_lesson_is_in_each_visitors_language_and_its_link_keeps_that(tab):
    chinese = tab("learn", lesson=1, lang="zh", sentence="我爱自然语言处理，我也爱深度学习。")
    assert "整篇文本怎样变成数字" in chinese.text and "深度学习。&lang=zh)" in chinese.text
    assert "深度 学习" in chinese.text
    assert "How does a whole text" in tab("learn", lesson=1).text


TOPICS = (
    "经济 市场 银行 价格 贸易 投资 企业 收入 货币 工业 商品 利润 股票 资本",
    "学校 老师 学生 课程 考试 教室 作业 大学 知识 图书 校长 成绩 数学 语文",
    "将军 士兵 战争 武器 敌人 军队 胜利 战场 进攻 防守 男人 父亲 朝廷 兵马",
    "母亲 孩子 衣裳 厨房 晚饭 女儿 花园 针线 窗户 邻居 女人 姐姐 家具 早餐",
)


def chinese_text(lines):
    """Each line is about one topic, and has no spaces."""
    draw = random.Random(0)
    return "\n".join(
        "{}和{}的{}在{}，{}是{}了。".format(*draw.sample(TOPICS[at % 4].split(), 6)) for at in range(lines)
    )


def on_pasted(tab, text, **query):
    learn = tab("learn", lesson=13, corpus="paste").set("Your text", text)
    learn.app.session_state["visit"].change(**query)
    return once_trained(learn.redraw())


@pytest.mark.parametrize(
    ("query", "chart", "told"),
    [
        ({"lesson": 12}, "lesson", "_____"),
        ({"lesson": 13, "counted": "经济"}, "rebuilt", "Near “经济”"),
        ({"lesson": 14}, "counts", "Step 1 draws"),
        ({"lesson": 15, "question": "老师 学生 将军 士兵"}, "places", "We expect “士兵”"),
        ({"lesson": 4}, "errors", "Both were trained"),
        ({"lesson": 5}, "tail", "Each was trained"),
        ({"lesson": 7}, "pulls", "From a short training"),
        ({"lesson": 9, "rung_word": "经济", "rung_score": "similarity"}, "lesson", "The possible contexts of “经济”"),
        ({"lesson": 10}, "lesson", "List A is: 男人"),
    ],
    ids=lambda each: str(each["lesson"]) if isinstance(each, dict) else "",
)
def test_a_lesson_follows_a_pasted_chinese_text_and_keeps_none_of_it(tab, home, little_training, query, chart, told):
    learn = on_pasted(tab, chinese_text(2000), **query)
    assert told in learn.text and learn.chart(chart)["data"]
    assert "The figures use" in learn.text and "is not in" not in learn.text
    fingerprint = engine.load_corpus(text=chinese_text(2000)).tokens.fingerprint
    assert not list(home.rglob(f"{fingerprint[:16]}*"))


@pytest.mark.parametrize(("lesson", "lines"), [(12, 12), (14, 12), (5, 12), (8, 60), (9, 60)])
def test_a_text_that_is_too_small_gets_a_sentence(tab, lesson, lines):
    assert "is too small for this lesson" in on_pasted(tab, chinese_text(lines), lesson=lesson).text


def test_the_usual_text_stands_in_until_there_is_another(tab):
    learn = tab("learn", lesson=13, corpus="paste")
    assert "Until your text is ready" in learn.text and "Near “navy”" in learn.text


def test_the_lesson_on_transformers_offers_a_model_that_knows_the_text(tab, offline):
    assert [each for each in on_pasted(tab, chinese_text(200), lesson=16).buttons if "Multilingual MiniLM" in each]
