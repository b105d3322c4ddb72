import { Cancelled, coalesced, type JobRunner } from "./jobs.js";
import {
  BUILT_IN_WALK,
  type Character,
  failureOf,
  MANNEQUIN,
  type Motion,
  type NamedFile,
  NO_CHARACTER,
  type Outcome,
  type Problem,
  type Setup,
} from "./model.js";
import { type CharacterModel, loadCharacterModel } from "./stage/character-model.js";

/** What is on the stage. */
export interface Shown {
  setup: Setup;
  outcome: Outcome;
  model: CharacterModel | undefined;
}

export interface SessionListener {
  show(shown: Shown, previous: Shown | undefined): void;
  /** The lists or the wanted set-up changed, though the stage may not have. */
  settle(): void;
  complain(problem: Problem, repair?: () => Promise<void>): void;
}

const REPAIRABLE = /repair/;

/** What has been opened and chosen. What is shown changes only when a whole conversion succeeds. */
export class Session {
  readonly motions: Motion[] = [BUILT_IN_WALK];
  readonly characters: Character[] = [MANNEQUIN, NO_CHARACTER];
  wanted: Setup = {
    motion: BUILT_IN_WALK,
    character: MANNEQUIN,
    corrections: {},
    characterBoneMap: {},
  };
  shown: Shown | undefined;
  /** The last conversion failed, and not by being cancelled. */
  #refused = false;
  readonly #refresh = coalesced(() => this.#convert());

  constructor(
    private readonly jobs: JobRunner,
    private readonly listener: SessionListener,
  ) {}

  /** Corrections belong to their motion or character, and go with it. */
  change(given: Partial<Setup>): Promise<void> {
    const changes = { ...this.#partnerFor(given), ...given };
    const { motion, character } = this.wanted;
    this.wanted = {
      ...this.wanted,
      ...(changes.motion && changes.motion !== motion && { corrections: {} }),
      ...(changes.character && changes.character !== character && { characterBoneMap: {} }),
      ...changes,
    };
    return this.#refresh();
  }

  async open(files: NamedFile[], repair = false): Promise<void> {
    const { motions, characters, problems } = await this.jobs.run("sort", files, repair);
    for (const { file, ...problem } of problems) {
      const offer = file && !repair && REPAIRABLE.test(problem.message);
      this.listener.complain(problem, offer ? () => this.open([file], true) : undefined);
    }
    this.motions.push(...motions);
    this.characters.push(...characters);
    // One may read and yet not convert, and then the next is tried.
    for (const choice of this.#choices(motions, characters)) {
      await this.change(choice);
      if (!this.#refused) return;
    }
  }

  /** Reports a failure, unless it is the user's own cancelling. */
  fail(name: string, error: unknown): void {
    if (!(error instanceof Cancelled)) this.listener.complain({ name, ...failureOf(error) });
  }

  /** Keypoints go with a fly and clips with any other character, so choosing one may change both. */
  #partnerFor(changes: Partial<Setup>): Partial<Setup> {
    const { motion, character } = { ...this.wanted, ...changes };
    const suits = (one: Motion, other: Character): boolean =>
      other.kind === "none" || (one.kind === "keypoints") === (other.kind === "fly");
    if (suits(motion, character)) return {};
    if (!changes.motion)
      return { motion: this.motions.findLast((other) => suits(other, character)) ?? motion };
    const suitable = this.characters.filter(
      (other) => other.kind !== "none" && suits(motion, other),
    );
    return { character: suitable.at(-1) ?? character };
  }

  /** An animation inside a character does not push aside a motion that the user opened. */
  #choices(motions: Motion[], characters: Character[]): Partial<Setup>[] {
    const chosen = characters.length > 0 ? { character: characters[0] } : undefined;
    const loose = motions.filter(({ id }) => characters.every((owner) => owner.id !== id));
    if (loose.length > 0 || !chosen) return loose.map((motion) => ({ ...chosen, motion }));
    const own = motions.findLast(({ id }) => id === chosen.character.id);
    return own && this.wanted.motion === BUILT_IN_WALK
      ? [{ ...chosen, motion: own }, chosen]
      : [chosen];
  }

  async #convert(): Promise<void> {
    const setup = this.wanted;
    const previous = this.shown;
    this.#refused = false;
    try {
      const outcome = await this.jobs.run("convert", setup);
      const model =
        setup.character === previous?.setup.character
          ? previous.model
          : await loadCharacterModel(await this.jobs.run("model", setup.character));
      const shown = { setup, outcome, model };
      this.listener.show(shown, previous);
      this.shown = shown;
      if (previous?.model !== model) previous?.model?.dispose();
    } catch (error) {
      this.#refused = !(error instanceof Cancelled);
      const { motion, character } = setup;
      this.fail(
        character === previous?.setup.character
          ? motion.name
          : `${motion.name} on ${character.name}`,
        error,
      );
      // Swapping two bones passes through a map that makes no body, so such a map is kept to edit.
      const isDraft = failureOf(error).code === "bad-bone-map";
      if (previous && !isDraft && (this.wanted === setup || error instanceof Cancelled))
        this.wanted = previous.setup;
    }
    this.listener.settle();
  }
}
