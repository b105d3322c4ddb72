// What to show of the files that have just been opened, and what to say of them.
import {
  BUILT_IN_WALK,
  type Character,
  MANNEQUIN,
  type Setup,
  type Sorted,
  stemOf,
} from "./model.js";

export interface News {
  name: string;
  message: string;
  /** A character that came, and was not put on the stage. */
  offer?: Character;
}

/** `choices` are in the order to try them. */
export function chooseAmong(
  { clips, characters }: Sorted,
  now: Setup,
): { choices: Partial<Setup>[]; news: News[] } {
  const clipsOf = ({ id }: Character): Sorted["clips"] =>
    clips.filter(({ motion }) => motion.id === id);
  const namesItsClips = (each: Character): boolean =>
    clipsOf(each).some(({ name }) => name !== stemOf(each.name));
  // Mixamo sends its own body with each clip, and that must not push the user's avatar aside.
  const character =
    characters.find((each) => clipsOf(each).length === 0) ??
    (now.character === MANNEQUIN
      ? (characters.find(namesItsClips) ?? characters.at(0))
      : undefined);
  const news = characters.flatMap((each): News[] => {
    const { length } = clipsOf(each);
    if (length === 0) return [];
    const brought = `It brought a character and ${length === 1 ? "a clip" : `${length} clips`}.`;
    if (each === character) return [{ name: each.name, message: brought }];
    const message = `${brought} The character is still ${(character ?? now.character).name}.`;
    return [{ name: each.name, message, offer: each }];
  });
  const cast = character ? { character } : {};
  const own = character ? clipsOf(character) : [];
  const loose = clips.filter((clip) => !own.includes(clip));
  if (loose.length > 0 || !character)
    return { choices: loose.map((clip) => ({ ...cast, clip })), news };
  // A character's own animation does not push aside a clip that the user opened.
  const playsOwn = own.length > 0 && now.clip.motion === BUILT_IN_WALK;
  return { choices: playsOwn ? [{ ...cast, clip: own[0] }, cast] : [cast], news };
}
