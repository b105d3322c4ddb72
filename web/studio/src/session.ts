import { chooseAmong, type News } from "./arrivals.js";
import { Cancelled, coalesced, type JobRunner } from "./jobs.js";
import {
  BUILT_IN_WALK,
  type Character,
  failureOf,
  listed,
  type ListedClip,
  MANNEQUIN,
  type NamedFile,
  NO_CHARACTER,
  type Outcome,
  type Problem,
  type Reading,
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
  tell(news: News): void;
  complain(problem: Problem, reopen?: (reading: Reading) => Promise<void>): void;
}

const WALK = listed(BUILT_IN_WALK, "walk");

/** Keypoints go with a fly, and clips with any other character. */
const suits = ({ motion }: ListedClip, { kind }: Character): boolean =>
  kind === "none" || (motion.kind === "keypoints") === (kind === "fly");

/** What has been opened and chosen. What is shown changes only when a whole conversion succeeds. */
export class Session {
  readonly characters: Character[] = [MANNEQUIN, NO_CHARACTER];
  wanted: Setup = { clip: WALK, character: MANNEQUIN, characterBoneMap: {} };
  shown: Shown | undefined;
  #opened: ListedClip[] = [];
  #waiting: NamedFile[] = [];
  readonly #boneMaps = new Map<Character, Setup["characterBoneMap"]>();
  /** The last conversion failed, and not by being cancelled. */
  #refused = false;
  readonly #refresh = coalesced(() => this.#convert());

  constructor(
    private readonly jobs: JobRunner,
    private readonly listener: SessionListener,
  ) {}

  /** The built-in walk stands in until the user has a clip, so that it never joins an export. */
  get clips(): ListedClip[] {
    const { clip } = this.wanted;
    return clip.motion === BUILT_IN_WALK ? [clip, ...this.#opened] : this.#opened;
  }

  change(given: Partial<Setup>): Promise<void> {
    const changes = { ...this.#partnerFor(given), ...given };
    const { character } = changes;
    this.#want({
      ...this.wanted,
      ...(character && { characterBoneMap: this.#boneMaps.get(character) ?? {} }),
      ...changes,
    });
    return this.#refresh();
  }

  /** Changes the chosen clip. */
  edit(changes: Partial<ListedClip>): Promise<void> {
    return this.change({ clip: { ...this.wanted.clip, ...changes } });
  }

  async remove({ motion }: ListedClip): Promise<void> {
    const at = this.#opened.findIndex((clip) => clip.motion === motion);
    this.#opened = this.#opened.filter((clip) => clip.motion !== motion);
    if (motion !== this.wanted.clip.motion) return this.listener.settle();
    await this.change({ clip: this.#opened[at] ?? this.#opened.at(-1) ?? WALK });
  }

  async open(files: NamedFile[], reading: Reading = {}): Promise<void> {
    const names = this.#opened.map(({ name }) => name);
    const sorted = await this.jobs.run("sort", files, { reading, names, waiting: this.#waiting });
    for (const { files: again, ...problem } of sorted.problems)
      this.listener.complain(
        problem,
        again && ((more) => this.open(again, { ...reading, ...more })),
      );
    this.#waiting = sorted.waiting;
    this.#opened = [...this.#opened, ...sorted.clips];
    this.characters.push(...sorted.characters);
    const { choices, news } = chooseAmong(sorted, this.wanted);
    for (const each of news) this.listener.tell(each);
    // One may read and yet not convert, and then the next is tried.
    for (const choice of choices) {
      await this.change(choice);
      if (!this.#refused) return;
    }
    this.listener.settle();
  }

  /** Reports a failure, unless it is the user's own cancelling. */
  fail(name: string, error: unknown): void {
    if (!(error instanceof Cancelled)) this.listener.complain({ name, ...failureOf(error) });
  }

  /** Corrections belong to their clip or character, and stay with it. */
  #want(setup: Setup): void {
    const { clip, character, characterBoneMap } = (this.wanted = setup);
    this.#opened = this.#opened.map((other) => (other.motion === clip.motion ? clip : other));
    this.#boneMaps.set(character, characterBoneMap);
  }

  /** Choosing a clip or a character may have to change the other. */
  #partnerFor(changes: Partial<Setup>): Partial<Setup> {
    const { clip, character } = { ...this.wanted, ...changes };
    if (suits(clip, character)) return {};
    if (!changes.clip)
      return { clip: [WALK, ...this.#opened].findLast((other) => suits(other, character)) ?? clip };
    const suitable = this.characters.filter((other) => other.kind !== "none" && suits(clip, other));
    return { character: suitable.at(-1) ?? character };
  }

  /** The user's next try starts from what is on the stage, unless that clip has been removed. */
  #goBackTo(setup: Setup): void {
    const { motion } = setup.clip;
    const isListed = this.#opened.some((clip) => clip.motion === motion);
    if (isListed || motion === BUILT_IN_WALK) this.#want(setup);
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
      const { clip, character } = setup;
      const isSameBody = character === previous?.setup.character;
      this.fail(isSameBody ? clip.name : `${clip.name} on ${character.name}`, error);
      // Swapping two bones passes through a map that makes no body, so such a map is kept to edit.
      const isDraft = failureOf(error).code === "bad-bone-map";
      if (previous && !isDraft && (this.wanted === setup || error instanceof Cancelled))
        this.#goBackTo(previous.setup);
    }
    this.listener.settle();
  }
}
