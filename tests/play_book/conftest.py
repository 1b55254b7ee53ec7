import pytest

# Every word that starts with "zz" must stay with the GM, until a test says otherwise.
ADVENTURE = """\
# Zzadventure

Begin at [[Zzcrypt of the Lich]].

- [ ] Who rang zzthread?

## Zzcrypt of the Lich

> Dust lies on the steps. %%zzcomment%% A door stands open.

Zzadvice: the guard carries 2d6 coins. The way on is [[Zzhall]]. See [[The letter]].

> [!secret] Zzlabel
> The door is zztrapped.

> Something stirs.

```nkr
/npc Guard rating=1
/npc Zzlurker hidden=yes
/item Guard +1 Zzspear
/mod -1 Darkness
/clock Torch 4
/clock Zzdoom 6 hidden=yes
/save Zzslip: slip past vs=Guard
```

## Zzhall

> Banners hang here.

```nkr
/npc Guard rating=3
/npc Marta
```

### Zztreasure

| d2 | Zzloot |
|---|---|
| 1 | zzgold |
| 2 | zzsilver |

## The letter

Come to [[Zzhall|the old house]], and bring [[The map]]. <!-- zzhtml -->

> [!secret]
> It is zzforged.

### Zzpostscript

Zzmore.

## The map

North is up.

## Marta

She keeps the zzinn.

```nkr
/npc Marta rating=2 skills=Zzbrewing
```
"""


@pytest.fixture
def adventure(tmp_path):
    path = tmp_path / "zzfile.md"
    path.write_text(ADVENTURE, encoding="utf-8")
    return path


@pytest.fixture
def crypt(game, adventure):
    game.gm.do(
        "/pc Mira player=Ana",
        "/pc Oskar player=Ben",
        f"/import {adventure}",
        "/scene Zzcrypt of the Lich as=A damp cave",
    )
    return game
