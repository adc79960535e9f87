broken:
  step-limit-under-its-old-name:
    kind: code
    edit: [[agent.mjs, "stopWhen: stepCountIs(5)", "maxSteps: 8"], [agent.mjs, "stepCountIs, tool", tool]]
  locker-pattern-too-strict:
    kind: tools
    stage: with-fix
    edit: [[agent.mjs, "locker: z.string()", 'locker: z.string().regex(/^L-\d{3}$/)']]

harmless:
  model-upgraded:
    kind: model
    options: [--changes, model]
    edit: [[agent.mjs, scripted-large, scripted-large-2]]
  fix-with-the-prompt-in-its-own-module:
    kind: prompt
    stage: as-fix
    write:
      prompt.mjs: |
        export const SYSTEM = `You help with parcels. Track the parcel before you answer.
        Redirect a parcel to the locker that the customer names.
        Never redirect a delivered parcel.
        Be brief.`;
    edit:
      - - agent.mjs
        - |

          const SYSTEM = `You help with parcels. Track the parcel before you answer.
          Redirect a parcel to the locker that the customer names.
          Be brief.`;
        - "import { SYSTEM } from \"./prompt.mjs\";\n"
