import { createContext, type ReactNode, use, useState } from 'react';
import { FormDialog } from './dialog.tsx';

interface Question {
  title: string;
  /** What will happen, and what is lost. */
  description: string;
  submit: string;
  danger?: boolean;
  onConfirm: () => void;
}

const ConfirmContext = createContext<(question: Question) => void>(() => {});

export function useConfirm(): (question: Question) => void {
  return use(ConfirmContext);
}

export function ConfirmProvider({ children }: { children: ReactNode }): ReactNode {
  const [question, ask] = useState<Question | null>(null);
  const confirm = (): void => {
    ask(null);
    question?.onConfirm();
  };
  return (
    <ConfirmContext value={ask}>
      {children}
      {question && <FormDialog {...question} role="alertdialog" onClose={() => ask(null)} onSubmit={confirm} />}
    </ConfirmContext>
  );
}
