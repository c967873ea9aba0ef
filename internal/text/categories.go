package text

import (
	"slices"
	"strings"
)

// Category is one of the model's categories, in words for a reader.
type Category struct {
	// Name is what results, the views and the API call it, such as "wrong-order".
	Name string `json:"name"`
	// Label is what pages and messages call it, such as "Wrong or missing items".
	Label string `json:"label"`
	// Covers says what belongs to it.
	Covers string `json:"covers"`
}

var categories = []Category{
	{"staff", "Staff", "The manner and skill of people met in person"},
	{"support", "Customer support", "Reaching customer service by phone, mail or chat, and the help given"},
	{"waiting", "Waiting times", "Queues, slow service, late departures, a case that drags on"},
	{"communication", "Communication", "What customers were or were not told"},
	{"choice", "Range and stock", "The range, the menu, what is in stock"},
	{"booking", "Ordering and booking", "Ordering, reserving, checking in and out, and cancelled orders"},
	{"delivery", "Delivery", "Shipping, couriers, tracking, pick-up, and parcels that are late or lost"},
	{"wrong-order", "Wrong or missing items", "Getting something other or less than was ordered or booked"},
	{"packaging", "Packaging", "How goods are packed, and damage on arrival"},
	{"refunds", "Returns and refunds", "Returns, exchanges, refunds, warranty and compensation"},
	{"price", "Price and value", "Cost, value, discounts and rewards"},
	{"billing", "Charges and payments", "Charges, fees, payments, transfers and subscriptions"},
	{"honesty", "Honesty", "Misleading claims, scams, fakes, and goods unlike their description"},
	{"privacy", "Privacy and security", "Personal data, permissions, fraud, and the security of an account"},
	{"policies", "Rules and policies", "Rules, terms, opening hours and paperwork"},
	{"quality", "Product quality", "Workmanship, materials and wear"},
	{"faults", "Faults and bugs", "Breaking, crashes, bugs, errors and outages"},
	{"speed", "Speed", "How fast a device or program is"},
	{"effectiveness", "How well it works", "How well or accurately it does its job"},
	{"ease-of-use", "Ease of use", "Set-up, controls, interface, instructions and convenience"},
	{"features", "Features", "What it can or cannot do"},
	{"looks", "Looks", "Design, colour and style"},
	{"size", "Size and fit", "Fit, weight, space, capacity and portions"},
	{"comfort", "Comfort", "Beds, seats, feel and temperature"},
	{"battery", "Battery", "Battery life and charging"},
	{"connectivity", "Connections", "Wi-Fi, Bluetooth, signal and compatibility"},
	{"sound", "Sound", "Audio that a product makes or records"},
	{"picture", "Screen and picture", "Screens, cameras and graphics"},
	{"account", "Account and login", "Signing up, logging in, verification and blocked accounts"},
	{"ads", "Advertising", "Advertising and nagging"},
	{"updates", "Updates", "New versions, and changes from before"},
	{"content", "Content", "Story, gameplay, lessons, entertainment and information"},
	{"food", "Food and drink", "Taste, freshness and cooking"},
	{"cleanliness", "Cleanliness", "Dirt, smells, pests and housekeeping"},
	{"noise", "Noise", "Unwanted sound, or quiet"},
	{"location", "Location", "Where it is, the view, getting there and parking"},
	{"atmosphere", "Atmosphere", "Decor, music, crowds and mood"},
	{"facilities", "Rooms and facilities", "Rooms and their equipment, pools, lifts, toilets and seating"},
	{"safety", "Safety", "Danger, illness and injury"},
	{"loyalty", "Staying or leaving", "Coming back, recommending, leaving, and warning others off"},
	{"overall", "Overall verdict", "The product or business as a whole"},
	{"other", "Other points", "A clear point that fits no other category"},
}

// Categories returns them all, with those that are alike together.
func Categories() []Category { return slices.Clone(categories) }

// FindCategory takes a category's name or its label, in any letter case.
func FindCategory(nameOrLabel string) (_ Category, found bool) {
	for _, c := range categories {
		if strings.EqualFold(c.Name, nameOrLabel) || strings.EqualFold(c.Label, nameOrLabel) {
			return c, true
		}
	}
	return Category{}, false
}

// CategoryLabel returns what a reader calls a category. One that opine does not know keeps its name.
func CategoryLabel(name string) string {
	if c, found := FindCategory(name); found {
		return c.Label
	}
	return name
}
