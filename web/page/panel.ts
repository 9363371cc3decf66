// The settings and figures of one view. index.html declares them:
//
//   <input name="N">           a setting. With data-stops, a slider picks one of the numbers listed there.
//   data-shows="N"             shows a setting or a figure; data-digits rounds it to so many digits.
//                              With data-hex, it is eight hexadecimal digits.
//   data-when="N=1" or "N=1,2" is hidden unless the setting or figure has one of those values.

import { find, findAll } from "./elements.js";

function numberIn(input: HTMLInputElement): number {
    if (input.type === "checkbox") return Number(input.checked);
    return Number(input.dataset.stops?.split(" ")[input.valueAsNumber] ?? input.value);
}

const WHOLE = new Intl.NumberFormat("en");

function format(value: number, { digits, hex }: DOMStringMap): string {
    if (Number.isNaN(value)) return "–";
    if (hex !== undefined) return value.toString(16).padStart(8, "0");
    return WHOLE.format(digits ? Number(value.toPrecision(Number(digits))) : value);
}

export class Panel {
    private readonly figures = new Map<string, number>();

    constructor(readonly root: HTMLElement) {}

    input(name: string): HTMLInputElement {
        return find(this.root, `[name="${name}"]:is(:checked, :not([type="radio"]))`, HTMLInputElement);
    }

    setting(name: string): number {
        return numberIn(this.input(name));
    }

    set(name: string, value: number): void {
        const input = this.input(name);
        if (input.type !== "radio") input.valueAsNumber = value;
        else find(this.root, `[name="${name}"][value="${value}"]`, HTMLInputElement).checked = true;
    }

    setRange(name: string, min: number, max: number): void {
        Object.assign(this.input(name), { min: String(min), max: String(max) });
    }

    setFigure(name: string, value: number): void {
        this.figures.set(name, value);
    }

    /** Brings the text up to date, and touches only what changed. */
    refresh(): void {
        for (const element of findAll(this.root, "[data-shows]", HTMLElement)) {
            const text = format(this.valueOf(element.dataset.shows ?? ""), element.dataset);
            if (element.textContent !== text) element.textContent = text;
        }
        for (const element of findAll(this.root, "[data-when]", HTMLElement)) {
            const [name = "", values = ""] = (element.dataset.when ?? "").split("=");
            element.toggleAttribute("hidden", !values.split(",").includes(String(this.valueOf(name))));
        }
        for (const slider of findAll(this.root, "[data-stops]", HTMLInputElement))
            slider.ariaValueText = WHOLE.format(numberIn(slider));
    }

    private valueOf(name: string): number {
        return (
            this.figures.get(name) ?? (this.root.querySelector(`[name="${name}"]`) ? this.setting(name) : NaN)
        );
    }
}
