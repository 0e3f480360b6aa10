package moba

import "github.com/sametick/sametick/room"

// Gold.
const (
	startingGold = 50
	wage         = 2 // a second
	minionBounty = 15
	heroBounty   = 80

	upgradePrice = 100 // of the first blade or plate
	priceRise    = 50  // for each one after it
	potionPrice  = 40
)

const (
	bladeDamage   = 4  // more for each shot
	plateHP       = 30 // more at most
	potionHealing = 70
)

// Purse is what only its player knows.
type Purse struct {
	Gold   int
	Blades int
	// Prices are by item: "blade", "plate" and "potion".
	Prices map[string]int
}

// Order is the data of "buy".
type Order struct{ Item string }

func newPurse() *Purse {
	return &Purse{Gold: startingGold, Prices: map[string]int{"blade": upgradePrice, "plate": upgradePrice, "potion": potionPrice}}
}

func (g *Game) payWages(ctx *room.Ctx) {
	if g.elapsed(ctx)%second == 0 {
		for _, p := range ctx.Players {
			g.Private[p.ID].Gold += wage
		}
	}
}

func (g *Game) buy(ctx *room.Ctx, p *room.Player, data room.Data) Refusal {
	var order Order
	err := data.DecodeStrict(&order)
	purse, hero := g.Private[p.ID], ctx.Entities.BodyOf(p)
	price, sold := purse.Prices[order.Item]
	switch {
	case err != nil || !sold:
		return Malformed
	case g.Shared.Phase != Playing:
		return WrongPhase
	case hero.HP == 0:
		return Dead
	case purse.Gold < price:
		return TooDear
	}
	purse.Gold -= price
	switch order.Item {
	case "blade":
		purse.Blades++
		purse.Prices[order.Item] += priceRise
	case "plate":
		hero.SetFloat(maxHPField, hero.Float(maxHPField)+plateHP)
		heal(hero, plateHP)
		purse.Prices[order.Item] += priceRise
	case "potion":
		heal(hero, potionHealing)
	}
	return ""
}
